from medsway.cli import main

main()
