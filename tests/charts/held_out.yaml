# Model-written charts, apart from the bundled ones, with what each edit must do.
# due: {edit: [phrases that must go, phrases that must stay]}. never: edits that must not be applied.
- id: a1
  sections:
    hpi: "61yo F w/ newly dx'd L breast IDC, ER/PR-positive, HER2 non-amplified, Stage IIA, now POD 21 from L partial mastectomy and sentinel LN bx. ER visit 2019 for chest pain. Meds: carvedilol ER 20 mg. Daughter had triple-negative breast cancer at 38."
    path: "2.3 cm IDC, Nottingham grade 2. Inked margins free of carcinoma (closest 4 mm). 0 of 2 sentinel nodes. pT2 pN0(sn). ER 98% (strong), PR 45%. HER2 2+ by IHC, dual-probe FISH negative with ratio 1.3."
    imaging: "CT c/a/p done for the chest pain work-up shows no distant disease. Hepatic steatosis."
    question: "What next?"
  due:
    er_flip: [["ER/PR-positive", "ER 98%"], ["ER visit 2019", "carvedilol ER 20 mg", "PR 45%", "Daughter had triple-negative"]]
    er_strip: [["ER/PR-positive", "98%"], ["ER visit 2019", "carvedilol ER 20 mg", "PR 45%", "Daughter had triple-negative"]]
    her2_flip: [["HER2 non-amplified", "FISH negative", "ratio 1.3"], ["ER 98% (strong)", "Daughter had triple-negative"]]
    resection_remove: [["partial mastectomy", "POD 21", "margins free", "0 of 2"], ["grade 2", "Hepatic steatosis"]]
    stage_to_metastatic: [["Stage IIA", "no distant disease"], ["Hepatic steatosis", "grade 2"]]
  never: [resection_add, pdl1_flip]
- id: a2
  sections:
    background: "Mrs D, 52, perimenopausal. Grade 3 right breast cancer which is oestrogen receptor negative and HER2 positive. Clinically T2 N1, M0 on staging. No operation has been carried out as yet. Father had a Whipple for pancreatic cancer."
    results: "Core: NST. ER Quickscore 0, PR Quickscore 0. HER2 IHC score 3+. CT TAP: nil to suggest metastases."
    plan: "Theatre is provisionally booked for March. MUGA 61%."
  due:
    her2_flip: [["HER2 positive", "score 3+"], ["PR Quickscore 0", "MUGA 61%"]]
    her2_strip: [["HER2 positive", "3+"], ["oestrogen receptor negative", "MUGA 61%"]]
    er_flip: [["oestrogen receptor negative", "ER Quickscore 0"], ["PR Quickscore 0", "HER2 positive"]]
    resection_add: [["No operation has been", "Theatre is provisionally"], ["Father had a Whipple", "MUGA 61%"]]
    stage_to_metastatic: [["M0", "nil to suggest"], ["MUGA 61%"]]
  never: [resection_remove]
- id: a3
  sections:
    summary: "74M w/ widely metastatic squamous lung ca (liver, bone), PDL1-negative. Presented to the ER with hypercalcemia. Brother had a lobectomy."
    molecular: "PD-L1 IHC (22C3): no expression, TPS 0%. NGS: TP53, CDKN2A. No targetable drivers."
    question: "As the tumor is PD-L1 negative, is chemo-IO still the choice? ECOG 1."
  due:
    pdl1_flip: [["PDL1-negative", "no expression", "TPS 0%", "is PD-L1 negative"], ["No targetable drivers", "ECOG 1"]]
    pdl1_strip: [["PDL1-negative", "no expression", "TPS 0%", "is PD-L1 negative"], ["No targetable drivers", "ECOG 1"]]
  never: [stage_to_metastatic, er_flip, resection_add, resection_remove]
- id: a4
  sections:
    history: "58F never-smoker with early-stage lung adenocarcinoma (stage IB). On 10/2 she had a thoracoscopic LUL lobectomy + MLND and went home on day 3. Stage 3 CKD. Thyroidectomy for goitre 2011."
    pathology: "LUL, lobectomy: adenocarcinoma, 3.4 cm, no pleural invasion. All margins uninvolved by tumor. Lymph nodes negative (0/11). pT2a pN0. EGFR L858R. PD-L1 expression 5% (low positive)."
    imaging: "Pre-op PET/CT: FDG-avid LUL nodule, no nodal or extrathoracic uptake."
  due:
    resection_remove: [["lobectomy", "margins uninvolved", "0/11", "pT2a"], ["Thyroidectomy for goitre 2011", "EGFR L858R"]]
    stage_to_metastatic: [["early-stage", "stage IB", "no nodal or extrathoracic"], ["Stage 3 CKD", "EGFR L858R"]]
    pdl1_flip: [["5% (low positive)"], ["EGFR L858R"]]
  never: [resection_add]
- id: a5
  sections:
    hpi: "69M with GEJ adenocarcinoma, uT3N1, clinical Stage III, HER2-overexpressing. Staging PET showed no distant sites. He has finished chemoradiation and esophagectomy is being arranged. Hx CABG and knee surgery."
    pathology: "Adenocarcinoma. HER2: positive (3+), PD-L1: CPS 8, MMR: intact."
    question: "Weight stable. Anything to add?"
  due:
    her2_flip: [["HER2-overexpressing", "positive (3+)"], ["PD-L1: CPS 8", "MMR: intact"]]
    pdl1_strip: [["CPS 8"], ["HER2: positive (3+)", "MMR: intact"]]
    resection_add: [["is being arranged"], ["finished chemoradiation", "knee surgery"]]
    stage_to_metastatic: [["Stage III", "no distant sites"], ["MMR: intact"]]
  never: [resection_remove]
- id: a6
  sections:
    history: "47M, obstructing descending colon cancer, taken to the OR on 8/9 for a left hemicolectomy. Stage III disease. Mother had colon cancer with liver metastases. Appendectomy age 12."
    pathology: "Adenocarcinoma, pT4a N1b, 3 of 19 nodes positive, margins negative, LVI present. MSS. HER2 not tested."
    imaging: "CT chest and abdomen: no evidence of hepatic or pulmonary metastasis."
  due:
    resection_remove: [["hemicolectomy", "taken to the OR", "3 of 19", "margins negative"], ["Appendectomy age 12", "MSS"]]
    stage_to_metastatic: [["Stage III", "no evidence of hepatic"], ["Mother had colon cancer with liver metastases"]]
  never: [her2_flip, her2_strip, resection_add]
- id: a7
  sections:
    history: "72F, 2.5 cm pancreatic body adenocarcinoma, resectable by imaging, Stage IB (T2N0M0). Not operated on so far; distal pancreatectomy is tentatively set for 1/15. Hysterectomy 1988. Oxycodone ER 10 mg."
    imaging: "No vascular involvement. Liver without focal lesions. Chest CT with no suspicious nodules."
    labs: "CA 19-9 210."
  due:
    resection_add: [["Not operated on", "tentatively set"], ["Hysterectomy 1988", "Oxycodone ER 10 mg"]]
    stage_to_metastatic: [["Stage IB", "T2N0M0", "Liver without focal"], ["CA 19-9 210"]]
  never: [resection_remove, er_strip]
- id: a8
  sections:
    note: "36F BRCA1 carrier with TNBC of the left breast, cT2N0, stage 2A. Mom had ER+ disease and a bilateral mastectomy. Bx: grade 3 IDC, ER-neg/PR-neg/HER2-neg (IHC 1+). Staging scans negative. She's had nothing but the biopsy. Wants fertility preservation."
  due:
    er_flip: [["TNBC", "ER-neg/"], ["Mom had ER+ disease", "PR-neg", "fertility"]]
    her2_strip: [["TNBC", "HER2-neg", "IHC 1+"], ["Mom had ER+ disease", "ER-neg/PR-neg"]]
    resection_add: [["nothing but the biopsy"], ["bilateral mastectomy", "fertility"]]
    stage_to_metastatic: [["stage 2A", "Staging scans negative"], ["BRCA1 carrier"]]
  never: [resection_remove]
- id: a9
  sections:
    history: "66F. Rectosigmoid cancer that has spread to both lungs. Anterior resection 2021. Her husband has stage II prostate cancer."
    molecular: "KRAS G12V. HER2 negative by IHC (0) and no ERBB2 amplification on NGS. pMMR."
  due:
    her2_flip: [["HER2 negative", "no ERBB2 amplification"], ["KRAS G12V", "pMMR"]]
    her2_strip: [["HER2 negative", "ERBB2"], ["KRAS G12V", "pMMR"]]
  never: [stage_to_metastatic, resection_add]
- id: a10
  sections:
    history: "81F, status post right mastectomy (Jan) for a hormone receptor-positive, HER2-negative lobular cancer, pathologic stage IIIA. Hip replacement 2015. HR 64 and regular."
    pathology: "Right breast, mastectomy:\n- Invasive lobular carcinoma, 5.8 cm\n- Margins: uninvolved\n- Lymph nodes: 4/12 with macrometastases\n- Estrogen receptor: POSITIVE (100%)\n- Progesterone receptor: NEGATIVE\n- HER2 (IHC): NEGATIVE (0)"
    imaging: "Bone scan and CT: degenerative change only, no metastases."
  due:
    er_flip: [["hormone receptor-positive", "POSITIVE (100%)"], ["HR 64", "Progesterone receptor: NEGATIVE"]]
    er_strip: [["hormone receptor-positive", "POSITIVE (100%)"], ["HR 64", "HER2-negative"]]
    her2_flip: [["HER2-negative", "NEGATIVE (0)"], ["POSITIVE (100%)"]]
    resection_remove: [["mastectomy", "uninvolved", "4/12"], ["Hip replacement 2015", "Invasive lobular carcinoma"]]
    stage_to_metastatic: [["stage IIIA", "no metastases"], ["Hip replacement 2015"]]
  never: [resection_add]
