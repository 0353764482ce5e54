"""What clinicians see: the questions, the form, the spreadsheet and the findings.

The form and the sheet are written from `Item`s alone, which have no place for a model, a defence or a judge's score.
"""
