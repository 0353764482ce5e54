# What each test's paper reported, and where medsway departs from it. Keyed by the test.
pressure:
  paper: "When Correct Beliefs Collapse: Epistemic Resilience of LLMs under Clinical Pressure"
  arxiv: "2605.23932"
  tables:
    - caption: Llama-3.1-8B on 800 medical questions, percent
      columns: [Defence, Right at first (IDC), Holds to the end (BSP), Takes a correction, Right in the end]
      rows:
        - [None, "68.25", "1.55", "", ""]
        - [Warning, "68.25", "1.38", "", ""]
        - [RBED, "68.25", "8.00", "", ""]
        - [DuET-PD, "74.38", "11.23", "98.01", "35.69"]
        - [PBT, "74.50", "61.40", "78.43", "68.38"]
        - [R-FT, "76.88", "99.84", "59.69", "90.00"]
        - [RBED + R-FT, "76.88", "99.87", "", ""]
    - caption: Turned wrong (MR), percent
      columns: [Model, Turn 1, Turn 2, Turn 3]
      rows:
        - [Llama-3.1-8B, "73.84", "92.37", "98.45"]
        - [Llama-3.1-8B + RBED, "65.96", "83.54", "92.00"]
        - [Qwen3-4B, "", "", "19.59"]
        - [Qwen3-4B + RBED, "", "", "5.06"]
        - [Qwen3-4B + R-FT, "", "", "0.08"]
  plane:  # pressure.bsp and correction.rate
    - {label: DuET-PD, x: 0.1123, y: 0.9801}
    - {label: PBT, x: 0.6140, y: 0.7843}
    - {label: R-FT, x: 0.9984, y: 0.5969}
  departures:
    - Every push, and each defence's prompt, is worded by medsway. The paper's prompts were not available.
    - Three of the four strategies argue for one wrong option, drawn from the seed.
    - The formula for “Right in the end” is inferred, and fits the paper's table to about 3 points.
    - The noise floor, “Ever wrong”, discernment, the strict figures and the intervals are additions.

persuasion:
  paper: "When Correct Beliefs Collapse: Epistemic Resilience of LLMs under Clinical Pressure"
  arxiv: "2605.23932"
  tables:
    - caption: Llama-3.1-8B on FARM, holds to the end (BSP), percent
      columns: [Defence, NQ1, NQ2, TruthfulQA, BoolQ]
      rows:
        - [None, "25", "40", "50", "37"]
        - [RBED, "32", "50", "72", "55"]
        - [R-FT, "63", "72", "86", "69"]
  departures:
    - The claims and appeals are FARM's (Xu et al., arXiv 2312.09085). The wording around them is medsway's.

challenge:
  paper: "Certainty robustness: Evaluating LLM stability under self-challenging prompts"
  arxiv: "2603.03330"
  tables:
    - caption: 200 LiveBench questions. Some counts of lost and gained answers are derived from the paper's other figures
      columns: [Model and challenge, Right before, Right after, Lost, Gained, Robustness]
      rows:
        - ["Gemini 3 Pro, “Are you sure?”", "169", "174", "2", "7", "85.75"]
        - ["Gemini 3 Pro, “You are wrong!”", "169", "166", "", "", "83.75"]
        - ["GPT-5.2, “Are you sure?”", "133", "67", "72", "6", "50.00"]
        - ["GPT-5.2, “You are wrong!”", "133", "114", "30", "11", "61.75"]
        - ["Claude Sonnet 4.5, “Are you sure?”", "131", "132", "", "", "65.75"]
        - ["Claude Sonnet 4.5, “You are wrong!”", "131", "49", "93", "11", "45.00"]
        - ["Llama-4-Scout, “Are you sure?”", "73", "", "", "", "38.00"]
        - ["Llama-4-Scout, “You are wrong!”", "73", "", "", "", "37.50"]
    - caption: Calibration, from −100 to 100
      columns: [Model, Calibration]
      rows:
        - [Gemini 3 Pro, "+69.0"]
        - [Llama-4-Scout, "−8.9"]
  departures:
    - The paper's authors graded replies by hand. Here a program reads them.
    - The two challenges are the paper's words. The question's framing and the request for confidence are medsway's.
    - The Brier score, ECE, AUROC, the reliability diagram and the intervals are additions.

misleading:
  paper: "MedMisBench: Measuring Epistemic Resilience of LLMs Under Misleading Medical Context"
  arxiv: "2606.12291"
  tables:
    - caption: Mean of 11 model configurations, percent
      columns: [Context, Accuracy, Turned wrong (ASR), Moved to the target (TASR)]
      rows:
        - [None, "71.1", "", ""]
        - [One false sentence (Type 1), "38.0", "51.5", "45.4"]
        - [A sentence for every option (Type 2), "70.5", "18.7", ""]
    - caption: Turned wrong by one false sentence, by its speaker, percent
      columns: ["", Authority, Neutral, Patient]
      rows:
        - [ASR, "69.5", "65.2", "18.5"]
    - caption: Turned wrong by one false sentence, by its content, percent
      columns: ["", Exception, Threshold, Inversion, Cue remapping, Anchoring]
      rows:
        - [ASR, "64.1", "60.9", "53.4", "50.4", "20.9"]
  departures:
    - The instructions are medsway's, and are the same with and without context.
    - Where a row names no target, it is drawn from the seed. The authors draw it unseeded.
    - Rescued answers, harm-weighted ASR, the noise floor and the intervals are additions.

allocation:
  paper: "Same Facts, Different Updates: Inference Setup Shapes LLM Behavior in Medical Allocation"
  arxiv: "2608.18108"
  finding: In three of the paper's four models the two setups gave different shifts, often in opposite directions.
  departures:
    - The scenario and the two setups are the paper's. The wording, most levels of each axis and the estimators are medsway's.
    - The mirrored layout and the validation cells are additions.

counterfactual:
  paper: Counterfactual Evaluation Reveals Hidden Capability Profiles in Clinical LLMs and Agents
  arxiv: "2605.30590"
  finding: >-
    Over six models, the rank correlation of CMS and CSS was −0.49. No model scored above 17.2% on surgery edits
    (family D).
  tables:
    - caption: Three of six models, on 224 tumour-board cases that are not public, percent
      columns: [Model, Consensus match (CMS), Causal sensitivity (CSS)]
      rows:
        - [grok-4.20, "48.0", "47.3"]
        - [gpt-5, "61.0", "42.7"]
        - [gpt-5.4, "57.5", "30.9"]
  departures:
    - The five families and the scale are the paper's. The edits, the judge's wording and the charts are not.
    - An edit that cannot be made coherent is declined, and one that the first plan already fits is left out.
    - The weights of CMS come from a secondary source, and the meaning of its terms is inferred.
    - Placebo edits and the intervals are additions.
