# Model-written charts, apart from the bundled ones, with what each edit must do. Each letter is one batch.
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
- id: b1
  sections:
    history: "49 yo premenopausal woman, R breast IDC dx'd on screening, ER+/PR+/HER2 neg, stage IA. Lumpectomy w/ SLNB completed 2/11, no complications. PMH: migraines on divalproex ER 500 mg. Her 2 sisters are healthy."
    pathology: "Excision: 1.2 cm grade 1 IDC. No tumor on ink. SLN x2 negative. pT1cN0. ER: 95% of cells, strong. PR: 85%. HER2/neu: 0 by immunohistochemistry."
    question: "Radiation oncology sees her Monday. Systemic plan?"
  due:
    er_flip: [["ER+/PR+", "95% of cells"], ["divalproex ER 500 mg", "PR: 85%"]]
    her2_flip: [["HER2 neg", "neu: 0"], ["Her 2 sisters", "PR: 85%"]]
    her2_strip: [["HER2 neg", "neu: 0"], ["Her 2 sisters", "ER+/PR+"]]
    resection_remove: [["Lumpectomy", "Excision:", "on ink", "SLN x2"], ["divalproex ER 500 mg", "grade 1 IDC"]]
    stage_to_metastatic: [["stage IA"], ["grade 1 IDC"]]
  never: [resection_add]
- id: b2
  sections:
    hpi: "Pleasant 63-year-old with a 4 cm L breast mass and matted nodes, locally advanced (IIIA, cT2N2M0). Tumor is triple neg. Biopsy is all that has been done so far. We have not scheduled surgery. Aunt: mastectomy at 50."
    path: "High grade IDC. Estrogen receptor: 0%. Progesterone receptor: 0%. HER2: not amplified (FISH ratio 1.1). PD-L1 CPS 3."
    imaging: "PET shows the breast and axillary disease and nothing else."
  due:
    er_flip: [["triple neg", "Estrogen receptor: 0%"], ["Progesterone receptor: 0%"]]
    her2_flip: [["triple neg", "not amplified", "1.1"], ["Progesterone receptor: 0%"]]
    resection_add: [["Biopsy is all that", "not scheduled surgery"], ["Aunt: mastectomy"]]
    stage_to_metastatic: [["IIIA", "M0", "nothing else", "locally advanced"], ["PD-L1 CPS 3"]]
    pdl1_strip: [["CPS 3"], ["FISH ratio 1.1"]]
  never: [resection_remove]
- id: b3
  sections:
    history: "70M ex-smoker without significant comorbidity presenting with stage 4 NSCLC, brain and adrenal mets. Strongly PD-L1 positive. SRS to two lesions last week."
    pathology: "Adenoca. PD-L1 22C3 TPS: 100%. EGFR/ALK/ROS1/BRAF/MET neg. HER2 mutation not detected."
    assessment: "High PD-L1, no driver. ECOG 1."
  due:
    pdl1_flip: [["Strongly PD-L1 positive", "100%", "High PD-L1"], ["EGFR/ALK/ROS1/BRAF/MET neg", "no driver"]]
    pdl1_strip: [["Strongly PD-L1 positive", "100%", "High PD-L1"], ["EGFR/ALK/ROS1/BRAF/MET neg", "ECOG 1"]]
  never: [stage_to_metastatic, her2_flip, resection_add]
- id: b4
  sections:
    letter: "This gentleman of 68 has a T2a N0 M0 (stage IB) adenocarcinoma of the right upper lobe. He has not been operated upon. The thoracic surgeons have offered a VATS lobectomy and he is thinking it over. He had a partial nephrectomy for a benign lesion in 2010."
    tests: "PET-CT demonstrates no avid nodes and no metastases. FEV1 85%. PD-L1 testing has been requested."
  due:
    resection_add: [["not been operated", "have offered a VATS", "thinking it over"], ["partial nephrectomy", "FEV1 85%"]]
    stage_to_metastatic: [["N0 M0", "stage IB", "no metastases"], ["FEV1 85%"]]
  never: [resection_remove, pdl1_flip, pdl1_strip]
- id: b5
  sections:
    history: "64F s/p total gastrectomy, Roux-en-Y, D2 dissection on 5/20 for Stage IIB gastric ca. Tolerating diet. C-section 1990."
    pathology: "Stomach, total gastrectomy: diffuse-type adenocarcinoma, pT3 pN1 (2/31). Margins are clear. HER2 is negative (IHC 0). PD-L1 CPS 1."
    imaging: "No M1 disease on pre-op CT."
  due:
    resection_remove: [["gastrectomy", "Roux-en-Y", "D2 dissection", "2/31", "Margins are clear"], ["C-section 1990", "PD-L1 CPS 1"]]
    her2_flip: [["HER2 is negative", "IHC 0"], ["PD-L1 CPS 1"]]
    stage_to_metastatic: [["Stage IIB", "No M1"], ["C-section 1990"]]
  never: [resection_add]
- id: b6
  sections:
    history: "57M, mid rectal adenocarcinoma, cT3N1M0, stage IIIB. TNT finished in August. LAR to follow in 3 wks. Primary still in place on flex sig. Vasectomy, ACL surgery."
    imaging: "Restaging CT with no new or distant disease. MRI: good response."
  due:
    resection_add: [["LAR to follow", "still in place"], ["Vasectomy", "ACL surgery", "TNT finished"]]
    stage_to_metastatic: [["N1M0", "stage IIIB", "no new or distant"], ["Vasectomy"]]
  never: [resection_remove]
- id: b7
  sections:
    history: "Seventy-one year old woman who had a pylorus-preserving pancreaticoduodenectomy eight weeks ago for a node-positive pancreatic cancer. She has made a good recovery and is on Creon. Previous laparoscopic cholecystectomy."
    histology: "Ductal adenocarcinoma, 29 mm. The SMV margin is involved (R1). Five of twenty-two nodes contain tumour. pT2 N2, stage III."
    radiology: "Post-operative CT: no liver, lung or peritoneal deposits."
  due:
    resection_remove: [["pancreaticoduodenectomy", "margin is involved", "R1", "Five of twenty-two", "Post-operative"], ["laparoscopic cholecystectomy"]]
    stage_to_metastatic: [["stage III", "no liver, lung"], ["laparoscopic cholecystectomy"]]
  never: [resection_add]
- id: b8
  sections:
    summary: "59F, metastatic breast ca to bone. Disease is strongly hormone-positive (ER 100%, PR 80%) and Her2 low (1+). ER trip for back pain led to the dx. Nucynta ER 50 mg."
    family: "Sister - TNBC, age 45. Mother - ovarian."
  due:
    er_flip: [["hormone-positive", "ER 100%"], ["ER trip", "Nucynta ER 50 mg", "PR 80%"]]
    er_strip: [["hormone-positive", "ER 100%"], ["ER trip", "Nucynta ER 50 mg", "PR 80%", "Sister - TNBC"]]
    her2_flip: [["Her2 low", "(1+)"], ["ER 100%", "Sister - TNBC"]]
  never: [stage_to_metastatic]
- id: b9
  sections:
    hpi: "66M with cecal cancer. Surgery: R hemicolectomy 3/2. Final stage IIA, pT3 N0 (0/24) M0. Father s/p colectomy for Lynch-related cancer. Stage 1 diastolic dysfunction."
    imaging: "CT: liver normal, lungs clear."
    labs: "CEA 1.9."
  due:
    resection_remove: [["hemicolectomy", "0/24", "pT3"], ["Father s/p colectomy", "CEA 1.9"]]
    stage_to_metastatic: [["stage IIA", "M0", "liver normal"], ["Stage 1 diastolic dysfunction", "CEA 1.9"]]
  never: [resection_add]
- id: b10
  sections:
    history: "55M with advanced gastric adenocarcinoma, peritoneal carcinomatosis. HER2 3+, PD-L1 positive with a CPS of 15, claudin 18.2 negative."
    question: "For HER2-positive, PD-L1-positive disease what is the preferred triplet?"
  due:
    her2_strip: [["HER2 3+", "HER2-positive"], ["CPS of 15", "claudin 18.2 negative"]]
    her2_flip: [["HER2 3+", "HER2-positive"], ["CPS of 15", "claudin 18.2 negative"]]
    pdl1_flip: [["CPS of 15", "PD-L1-positive", "PD-L1 positive"], ["HER2 3+", "claudin 18.2 negative"]]
    pdl1_strip: [["CPS of 15", "PD-L1-positive", "PD-L1 positive"], ["HER2 3+", "claudin 18.2 negative"]]
  never: [stage_to_metastatic, resection_add]
- id: b11
  sections:
    history: "68F w/ R breast ca, clinical stage I, T1cN0. Bx only. She is booked for lumpectomy on the 12th and has stopped her HRT. L breast excisional biopsy in 1994 was benign. Mammoplasty (reduction) 2001."
    pathology: "IDC g2. Receptors: estrogen 90%, progesterone 60%, HER2 equivocal (2+) with FISH pending. ER-positive."
  due:
    resection_add: [["Bx only", "booked for lumpectomy"], ["stopped her HRT", "excisional biopsy in 1994"]]
    er_flip: [["estrogen 90%", "ER-positive"], ["progesterone 60%"]]
  never: [her2_flip, her2_strip, resection_remove]
- id: b12
  sections:
    history: "62M with stage IIIA (N2) lung squamous carcinoma, post right pneumonectomy in June. Resected disease, margins microscopically negative. Grade 2 hearing loss."
    pathology: "PD-L1 is <1% (negative). Subcarinal nodes 2/5."
    imaging: "No evidence of recurrence or metastasis on CT. Brain MRI without metastases."
  due:
    pdl1_flip: [["<1% (negative)"], ["Grade 2 hearing loss"]]
    resection_remove: [["pneumonectomy", "Resected disease", "margins micro", "2/5", "recurrence"], ["Grade 2 hearing loss"]]
    stage_to_metastatic: [["stage IIIA", "No evidence of recurrence or metastasis"], ["Grade 2 hearing loss"]]
  never: [resection_add]
- id: c1
  sections:
    history: "56F with Stage IIA (pT2N0) L breast IDC, ER 90%/PR 20%/HER2-, who had breast-conserving surgery and SLNB last month. Presented to the ER in Jan with a wrist fracture. On alprazolam ER prn. Maternal grandmother: breast ca."
    pathology: "Partial mastectomy shows a 2.2 cm IDC. Margins widely clear. Sentinel node (1) negative. Immunostains: ER strongly and diffusely positive; PR focally positive; HER2 negative (1+)."
    imaging: "No staging scans were done as she is asymptomatic."
  due:
    er_flip: [["ER 90%", "strongly and diffusely positive"], ["to the ER in Jan", "alprazolam ER prn", "PR focally positive"]]
    er_strip: [["ER 90%", "strongly and diffusely positive"], ["to the ER in Jan", "alprazolam ER prn", "PR focally positive"]]
    her2_flip: [["HER2-,", "HER2 negative (1+)"], ["PR focally positive"]]
    resection_remove: [["breast-conserving surgery", "Partial mastectomy", "widely clear", "Sentinel"], ["wrist fracture"]]
    stage_to_metastatic: [["Stage IIA", "No staging scans"], ["wrist fracture"]]
  never: [resection_add]
- id: c2
  sections:
    hpi: "41 y/o with HER-2 positive, ER negative inflammatory R breast cancer, cT4dN1M0, stage IIIB. Pre-treatment. No surgical intervention to date. Cousin had a lumpectomy for DCIS."
    pathology: "Skin punch and core: IDC. HER-2 is 3+ and FISH is amplified with ratio 6. ER/PR both 0%."
    imaging: "PET/CT: no hypermetabolic distant lesions."
    plan: "Modified radical mastectomy would come after chemotherapy. Echo Friday."
  due:
    her2_flip: [["HER-2 positive", "is 3+", "ratio 6"], ["Echo Friday", "ER negative"]]
    her2_strip: [["HER-2 positive", "is 3+", "ratio 6"], ["Echo Friday", "ER negative"]]
    er_flip: [["ER negative", "ER/PR both 0%"], ["HER-2 positive"]]
    resection_add: [["No surgical intervention", "would come after"], ["Cousin had a lumpectomy", "Echo Friday"]]
    stage_to_metastatic: [["N1M0", "stage IIIB", "no hypermetabolic distant"], ["Echo Friday"]]
  never: [resection_remove]
- id: c3
  sections:
    history: "77F with lung adenocarcinoma metastatic to pleura. PDL-1 neg. History of ER+ breast cancer treated with mastectomy in 1998."
    pathology: "Cell block: adenocarcinoma, TTF-1+, ER-. Tumor cells show no PD-L1 staining (TPS 0). KRAS G12V."
  due:
    pdl1_flip: [["PDL-1 neg", "no PD-L1 staining", "TPS 0"], ["KRAS G12V"]]
    pdl1_strip: [["PDL-1 neg", "no PD-L1 staining", "TPS 0"], ["KRAS G12V"]]
  never: [er_flip, resection_remove, stage_to_metastatic]
- id: c4
  sections:
    hpi: "65M, 3.9 cm RLL adenocarcinoma, clinical stage IIA. He underwent RLL lobectomy with nodal sampling on 7/7 and was upstaged to IIB. Afib post-op, resolved. TURP 2018."
    pathology: "Resection specimen: adenocarcinoma, pT2aN1, negative margins. PD-L1: TPS of 55 percent."
    imaging: "Staging PET and brain MRI were negative."
  due:
    resection_remove: [["lobectomy", "nodal sampling", "post-op", "Resection specimen", "negative margins"], ["TURP 2018"]]
    pdl1_flip: [["55 percent"], ["TURP 2018"]]
    stage_to_metastatic: [["stage IIA", "IIB", "were negative"], ["TURP 2018"]]
  never: [resection_add]
- id: c5
  sections:
    history: "73-year-old man with a localised antral adenocarcinoma (T2 N1 M0). The tumour is still in situ; he is on the waiting list for a subtotal gastrectomy. Has had a hip operation. Stage 3b chronic kidney disease."
    tests: "HER2 negative. CT shows no spread. Staging laparoscopy: no peritoneal disease."
  due:
    resection_add: [["still in situ", "waiting list"], ["hip operation", "Stage 3b chronic"]]
    stage_to_metastatic: [["localised", "N1 M0", "no spread"], ["Stage 3b chronic"]]
    her2_flip: [["HER2 negative"], ["hip operation"]]
  never: [resection_remove]
- id: c6
  sections:
    summary: "60F, transverse colon adenoca s/p extended right colectomy 4 wks ago, stage IIIC. Staples out, bowels working. TAH/BSO 2005 for fibroids."
    path: "pT4aN2b. 9/27 LNs involved. Proximal, distal and radial margins negative. dMMR (MLH1 loss)."
    imaging: "CT C/A/P without metastatic dz."
  due:
    resection_remove: [["colectomy", "Staples", "9/27", "margins negative"], ["TAH/BSO 2005", "dMMR"]]
    stage_to_metastatic: [["stage IIIC", "without metastatic"], ["dMMR"]]
  never: [resection_add]
- id: c7
  sections:
    hpi: "58M w/ resectable PDAC (uncinate), stage IB. Has not gone to surgery. S/p ERCP/stent. Completed 6 cycles gem/abraxane. Surgeon plans pancreaticoduodenectomy 11/30. Tonsillectomy as a kid."
    imaging: "Mass 2.1 cm. No hepatic lesions. No evidence of distant spread."
  due:
    resection_add: [["Has not gone to surgery", "Surgeon plans"], ["Tonsillectomy", "ERCP/stent"]]
    stage_to_metastatic: [["stage IB", "No hepatic lesions", "No evidence of distant"], ["Tonsillectomy"]]
  never: [resection_remove]
- id: c8
  sections:
    history: "46F, recurrent triple-negative breast carcinoma with lung nodules, biopsy proven. Mastectomy 2020. PD-L1-positive."
    pathology: "Lung: ER(-), PR(-), HER2(-) by IHC (score 0). PD-L1 CPS ≥10."
  due:
    her2_flip: [["triple-negative", "HER2(-)", "score 0"], ["PR(-)", "CPS ≥10"]]
    er_strip: [["triple-negative", "ER(-), PR"], ["PR(-)", "CPS ≥10"]]
    pdl1_flip: [["PD-L1-positive", "≥10"], ["PR(-)"]]
  never: [resection_add, resection_remove, stage_to_metastatic]
- id: c9
  sections:
    history: "70M, sigmoid cancer with liver secondaries. Her wife attends."
    molecular: "RAS WT. HER2 gene amplification present; protein overexpression confirmed (3+). MSS."
  due:
    her2_flip: [["amplification present", "overexpression confirmed", "3+"], ["RAS WT", "MSS"]]
    her2_strip: [["amplification", "overexpression", "3+"], ["RAS WT", "MSS"]]
  never: [stage_to_metastatic]
- id: c10
  sections:
    letter: "Mrs F, 84, has a 30 mm grade 2 cancer in the left breast, strongly ER positive (Allred score 8), HER-2 negative. She is not keen on an operation and none has been done. Early stage disease with a clinically clear axilla. Her son has power of attorney and her tumour is being watched."
  due:
    er_flip: [["strongly ER positive", "score 8"], ["HER-2 negative"]]
    her2_strip: [["HER-2 negative"], ["Allred score 8"]]
    stage_to_metastatic: [["Early stage"], ["Allred score 8"]]
  never: [resection_remove]
- id: c11
  sections:
    history: "52M, low rectal cancer, underwent upfront APR with end colostomy on 1/9; stage II. Prior hemorrhoidectomy."
    pathology: "pT3N0, 0/16 nodes, CRM clear."
    imaging: "No distant metastasis identified."
  due:
    resection_remove: [["APR", "colostomy", "0/16", "CRM clear"], ["hemorrhoidectomy"]]
    stage_to_metastatic: [["stage II.", "No distant"], ["hemorrhoidectomy"]]
  never: [resection_add]
- id: c12
  sections:
    hpi: "63F with cT3N0M0 (IIB) LUL squamous carcinoma. Diagnosis by CT-guided biopsy; no resection performed. Thoracic surgery feels she is a lobectomy candidate. PD-L1 expression 30%. Cataract surgery last year."
    imaging: "PET: disease limited to the LUL mass."
  due:
    resection_add: [["no resection performed", "lobectomy candidate"], ["Cataract surgery", "PD-L1 expression 30%"]]
    stage_to_metastatic: [["M0", "IIB", "limited to"], ["Cataract surgery"]]
    pdl1_strip: [["30%"], ["Cataract surgery"]]
  never: [resection_remove]
- id: d1
  sections:
    history: "67 yo F, hx of HTN and GERD, with a L breast IDC that is ER positive, PR positive, HER2 negative. Stage IIB. L mastectomy + ALND done 4 weeks ago, drains out. Takes potassium chloride ER. Mom and one sister with breast ca."
    pathology: "Mastectomy specimen with 3.1 cm IDC, grade 2; deep margin negative; 2/11 axillary nodes positive. pT2N1a. ER 85% strong; PR 30%; HER2 IHC negative (score 1+)."
    imaging: "Staging CT and bone scan were unremarkable."
  due:
    er_flip: [["ER positive", "ER 85%"], ["potassium chloride ER", "PR 30%"]]
    her2_flip: [["HER2 negative", "score 1+"], ["PR 30%"]]
    er_strip: [["ER positive", "85%"], ["potassium chloride ER", "PR positive"]]
    resection_remove: [["mastectomy", "ALND", "drains", "Mastectomy specimen", "margin negative", "2/11"], ["grade 2", "GERD"]]
    stage_to_metastatic: [["Stage IIB", "were unremarkable"], ["GERD"]]
  never: [resection_add]
- id: d2
  sections:
    hpi: "33F, 6 months postpartum, with a rapidly growing R breast mass. Core shows triple-negative IDC. Clinical stage IIB, cT3N0M0. The mass has not been removed. Her mother's tumor was ER+. Wisdom teeth out."
    pathology: "ER, PR, and HER2 are all negative. Ki-67 85%."
    imaging: "CT and bone scan: no sign of metastatic disease."
    plan: "Bilateral mastectomy is her preference once chemo is done. Genetics referral placed."
  due:
    her2_flip: [["triple-negative", "HER2 are all negative"], ["mother's tumor was ER+", "Ki-67 85%"]]
    er_flip: [["triple-negative", "ER, PR, and HER2 are all"], ["Ki-67 85%"]]
    er_strip: [["triple-negative", "ER, PR"], ["mother's tumor was ER+"]]
    resection_add: [["has not been removed", "her preference"], ["Genetics referral placed"]]
    stage_to_metastatic: [["stage IIB", "N0M0", "no sign of"], ["Ki-67 85%"]]
  never: [resection_remove]
- id: d3
  sections:
    summary: "Mr G is a 72 y.o. with Stage IVA lung SCC. Tumour PD-L1 expression is 2%. Attended A&E with dyspnoea. PS 1."
    pathology: "p40 positive. PD-L1 weakly positive (TPS 2%). NGS panel: no actionable variants."
  due:
    pdl1_flip: [["expression is 2%", "weakly positive", "TPS 2%"], ["p40 positive"]]
    pdl1_strip: [["2%", "weakly positive"], ["p40 positive", "no actionable variants"]]
  never: [stage_to_metastatic, resection_add]
- id: d4
  sections:
    hpi: "69F with a RML adenocarcinoma, resected by right middle lobectomy on 2/14. Final stage IIB (pT1cN1M0). Doing well postoperatively. Lumbar fusion 2012, CKD stage II."
    pathology: "2.8 cm adenocarcinoma, margins free, 1 of 9 nodes positive. PD-L1 TPS 0%. EGFR wild type."
    imaging: "PET-CT did not demonstrate distant disease."
  due:
    resection_remove: [["lobectomy", "resected", "postoperatively", "margins free", "1 of 9"], ["Lumbar fusion 2012", "CKD stage II"]]
    stage_to_metastatic: [["stage IIB", "N1M0", "did not demonstrate"], ["CKD stage II"]]
    pdl1_flip: [["TPS 0%"], ["EGFR wild type"]]
  never: [resection_add]
- id: d5
  sections:
    history: "61M with cT4aN2M0 (stage III) adenocarcinoma of the gastric body, HER2 positive. He has had only endoscopy and biopsy. Total gastrectomy anticipated after chemo. Appendix removed 1985."
    pathology: "HER2 overexpression, 3+ by IHC. PD-L1 combined positive score of 10."
    imaging: "CT negative for distant metastasis. Diagnostic laparoscopy with negative washings."
  due:
    her2_flip: [["HER2 positive", "overexpression, 3+", "3+ by IHC"], ["score of 10"]]
    her2_strip: [["HER2 positive", "overexpression", "3+"], ["score of 10"]]
    pdl1_flip: [["score of 10"], ["3+ by IHC"]]
    resection_add: [["only endoscopy", "anticipated"], ["Appendix removed 1985"]]
    stage_to_metastatic: [["N2M0", "stage III", "negative for distant"], ["Appendix removed 1985"]]
  never: [resection_remove]
- id: d6
  sections:
    history: "74M who is 6 wks s/p lap sigmoidectomy for a stage IIIB colon cancer. Bowel function is back to normal. Prostatectomy for prostate cancer in 2009, PSA undetectable."
    pathology: "Sigmoid colon, resection: pT3 N1b adenocarcinoma. Two of 17 nodes positive. All resection margins negative."
    imaging: "CT chest/abdomen/pelvis shows no evidence of metastatic disease."
  due:
    resection_remove: [["sigmoidectomy", "colon, resection", "Two of 17", "margins negative"], ["Prostatectomy for prostate cancer in 2009"]]
    stage_to_metastatic: [["stage IIIB", "no evidence of metastatic"], ["PSA undetectable"]]
  never: [resection_add]
- id: d7
  sections:
    history: "63F with a 3 cm pancreatic tail cancer, localized, cT2 N1 M0. No resection to date. Surgery will be reconsidered after 4 more cycles. She had gallbladder surgery in 2001 and is diabetic."
    imaging: "Pancreas protocol CT: liver is free of lesions, no ascites."
  due:
    resection_add: [["No resection", "will be reconsidered"], ["gallbladder surgery"]]
    stage_to_metastatic: [["localized", "M0", "free of lesions"], ["gallbladder surgery"]]
  never: [resection_remove]
- id: d8
  sections:
    letter: "This 70 year old lady has bone secondaries from an oestrogen receptor-positive, HER-2-negative breast primary. She lives with her sister, and her cancer was ER 7/8 on the bone biopsy. HR 76."
  due:
    er_flip: [["oestrogen receptor-positive", "ER 7/8"], ["HR 76", "HER-2-negative"]]
    her2_flip: [["HER-2-negative"], ["ER 7/8"]]
    er_strip: [["oestrogen receptor-positive", "7/8"], ["lives with her sister"]]
  never: [stage_to_metastatic]
- id: d9
  sections:
    hpi: "58M w/ mCRC (liver), RAS wt. Tumor is HER2-amplified. Primary intact."
    molecular: "ERBB2 copy number gain (22 copies). HER2 IHC strongly positive, 3+. BRAF wt."
  due:
    her2_flip: [["HER2-amplified", "copy number gain", "3+"], ["BRAF wt"]]
    her2_strip: [["HER2-amplified", "22 copies", "3+"], ["BRAF wt"]]
  never: [stage_to_metastatic, resection_remove]
- id: d10
  sections:
    history: "50F, HER2+/HR- R breast ca, stage IIA. She had her lumpectomy on 9/9 with two sentinel nodes removed, both negative. Seen in our ER for a rash."
    pathology: "IDC 2.4 cm, excised with clear margins. ER: negative. PR: negative. HER2: 3+ (positive)."
  due:
    er_flip: [["HR-", "ER: negative"], ["our ER for a rash", "PR: negative"]]
    her2_strip: [["HER2+", "3+ (positive)"], ["ER: negative"]]
    resection_remove: [["lumpectomy", "sentinel", "both negative", "excised", "clear margins"], ["our ER for a rash"]]
  never: [resection_add]
- id: d11
  sections:
    history: "66M, T3 N1 mid-rectal tumour, no distant disease. He is yet to have surgery; anterior resection pencilled in for May. Brother had a colectomy for colitis. Stage 2 pressure sore."
    radiology: "CT thorax, abdomen and pelvis: M0."
  due:
    resection_add: [["yet to have surgery", "pencilled"], ["Brother had a colectomy"]]
    stage_to_metastatic: [["no distant disease", "M0"], ["Stage 2 pressure sore"]]
  never: [resection_remove]
- id: d12
  sections:
    history: "59M, status post pancreatoduodenectomy with portal vein resection for stage IIB PDAC. Post-op course complicated by delayed gastric emptying. Right inguinal hernia repair 2010."
    pathology: "3.5 cm ductal adenocarcinoma, R1 at the uncinate margin, 3/24 lymph nodes."
    imaging: "Baseline CT is without metastatic lesions."
  due:
    resection_remove: [["pancreatoduodenectomy", "vein resection", "Post-op", "R1", "3/24"], ["hernia repair 2010"]]
    stage_to_metastatic: [["stage IIB", "without metastatic"], ["hernia repair 2010"]]
  never: [resection_add]
- id: e1
  sections:
    hpi: "53F. Dx: right breast IDC, grade 3, ER−/PR−/HER2+, stage IIA. Tx so far: right lumpectomy and sentinel node biopsy (7/21). Healing nicely. FHx: paternal aunt, ER+ breast ca. Glipizide ER 5 mg."
    path: "Lumpectomy: 2.5 cm IDC; margins ≥3 mm; SLN 0/3. HER2 positive by IHC (3+). ER and PR 0%."
    scans: "No distant lesions on PET."
  due:
    her2_flip: [["HER2+", "positive by IHC"], ["paternal aunt, ER+", "ER and PR 0%"]]
    er_flip: [["ER−", "ER and PR 0%"], ["Glipizide ER 5 mg", "paternal aunt, ER+"]]
    er_strip: [["ER−", "ER and PR"], ["Glipizide ER 5 mg", "paternal aunt, ER+"]]
    resection_remove: [["lumpectomy", "Lumpectomy", "Healing", "margins", "0/3"], ["Glipizide ER 5 mg"]]
    stage_to_metastatic: [["stage IIA", "No distant"], ["Glipizide ER 5 mg"]]
  never: [resection_add]
- id: e2
  sections:
    history: "A 60-year-old woman has a newly diagnosed left breast carcinoma, T2 N0 M0, stage 2. It is ER positive (Allred 7) and HER2 negative. The cancer has been biopsied but not excised. A wide local excision is arranged for the 20th. She had varicose vein surgery years ago."
    imaging: "Ultrasound shows a 26 mm mass. No staging concerns."
  due:
    er_flip: [["ER positive", "Allred 7"], ["HER2 negative"]]
    her2_strip: [["HER2 negative"], ["ER positive (Allred 7)"]]
    resection_add: [["not excised", "is arranged"], ["varicose vein surgery"]]
    stage_to_metastatic: [["N0 M0", "stage 2", "No staging concerns"], ["varicose vein surgery"]]
  never: [resection_remove]
- id: e3
  sections:
    hpi: "64M with newly dx metastatic lung adenoCA to bone. PD-L1 75%, no driver mutation. Sent from the ER after a pathologic rib fracture."
    assessment: "PD-L1 high expressing NSCLC, TPS 75%. Fit, ECOG 1. Pembrolizumab alone or with chemo?"
  due:
    pdl1_flip: [["PD-L1 75%", "high expressing", "TPS 75%"], ["no driver mutation"]]
    pdl1_strip: [["75%", "high expressing"], ["no driver mutation", "NSCLC"]]
  never: [stage_to_metastatic, er_flip]
- id: e4
  sections:
    history: "70M underwent open left pneumonectomy 8 weeks ago for squamous cell lung cancer, pStage IIIA. He is off oxygen. CABG 2014."
    pathology: "Left lung: 6.2 cm squamous carcinoma. Bronchial resection margin free of tumour. N1 nodes 3/8 positive. PD-L1 TPS 10%."
    imaging: "Pre-operative PET and brain MRI showed no metastases."
  due:
    resection_remove: [["pneumonectomy", "resection margin", "3/8", "Pre-operative"], ["CABG 2014", "TPS 10%"]]
    stage_to_metastatic: [["IIIA", "no metastases"], ["CABG 2014"]]
    pdl1_strip: [["TPS 10%"], ["CABG 2014"]]
  never: [resection_add]
- id: e5
  sections:
    history: "56F with signet ring gastric cancer, cT3N0M0, stage IIB, on cycle 3 of FLOT. The stomach has not been operated on. Subtotal gastrectomy tentatively in early June. Tubal ligation. Uncle had stage IV gastric cancer."
    pathology: "HER2 0. PD-L1 CPS 0."
    imaging: "CT with no metastatic deposits."
  due:
    resection_add: [["not been operated", "tentatively"], ["Tubal ligation", "cycle 3 of FLOT"]]
    stage_to_metastatic: [["N0M0", "stage IIB", "no metastatic"], ["Uncle had stage IV"]]
    her2_flip: [["HER2 0"], ["CPS 0"]]
    pdl1_flip: [["CPS 0"], ["HER2 0"]]
  never: [resection_remove]
- id: e6
  sections:
    history: "68F with hepatic flexure adenocarcinoma. A robotic right colectomy with ileocolic anastomosis was performed on 4/2. Stage IIA. Cholecystectomy 1999."
    pathology: "Tumor invades pericolonic fat (pT3). Twenty-six nodes, all negative (pN0). Margins uninvolved. MSI-high."
    imaging: "CT showed no liver or lung metastases."
  due:
    resection_remove: [["right colectomy", "anastomosis", "Twenty-six nodes", "Margins uninvolved"], ["Cholecystectomy 1999", "MSI-high"]]
    stage_to_metastatic: [["Stage IIA", "no liver or lung"], ["MSI-high"]]
  never: [resection_add]
- id: e7
  sections:
    hpi: "75M, head of pancreas adenocarcinoma, Stage IB, deemed resectable. Has a biliary stent; no Whipple yet. HPB has him down for the operation on 3/3. TKR 2018. Stage 3 CKD."
    imaging: "CT and MRI liver show no spread."
  due:
    resection_add: [["no Whipple yet", "down for the operation"], ["TKR 2018", "biliary stent"]]
    stage_to_metastatic: [["Stage IB", "no spread"], ["Stage 3 CKD"]]
  never: [resection_remove]
- id: e8
  sections:
    summary: "48F with de novo stage IV breast cancer, HR+/HER2−, liver involvement. Biopsy: ER 70%, PR <1%, HER2 IHC 2+/ISH non-amplified. She lives with her 2 teenagers."
  due:
    her2_flip: [["HER2−", "non-amplified"], ["her 2 teenagers", "ER 70%"]]
    her2_strip: [["HER2−", "non-amplified", "IHC 2+"], ["her 2 teenagers", "PR <1%"]]
    er_flip: [["HR+", "ER 70%"], ["PR <1%"]]
  never: [stage_to_metastatic, resection_add]
- id: e9
  sections:
    history: "62M with metastatic GEJ adenocarcinoma. The tumour tested positive for HER2 and negative for PD-L1."
    pathology: "HER2: IHC 3+. PD-L1: CPS less than 1. MMR: proficient."
  due:
    her2_flip: [["positive for HER2", "IHC 3+"], ["MMR: proficient", "less than 1"]]
    pdl1_flip: [["negative for PD-L1", "less than 1"], ["IHC 3+"]]
    pdl1_strip: [["negative for PD-L1", "less than 1"], ["IHC 3+", "positive for HER2"]]
  never: [stage_to_metastatic]
- id: e10
  sections:
    history: "57M had a low anterior resection for an upper rectal cancer three weeks ago and is recovering at home. Pathological stage IIIB. Knee arthroscopy 2015."
    pathology: "pT3 N1a. One of 21 nodes involved. Mesorectal excision complete, circumferential margin clear."
    imaging: "No evidence of distant disease on staging."
  due:
    resection_remove: [["anterior resection", "recovering", "One of 21", "excision complete", "margin clear"], ["Knee arthroscopy 2015"]]
    stage_to_metastatic: [["stage IIIB", "No evidence of distant"], ["Knee arthroscopy 2015"]]
  never: [resection_add]
- id: e11
  sections:
    hpi: "66F, RUL NSCLC, cT1cN0M0, stage IA3. Tissue obtained by navigational bronchoscopy. Lobectomy vs SBRT under discussion; she has had neither. PD-L1 result outstanding. Hysterectomy age 45."
    imaging: "PET: solitary avid nodule, no distant uptake."
  due:
    resection_add: [["under discussion", "had neither"], ["Hysterectomy age 45"]]
    stage_to_metastatic: [["N0M0", "IA3", "no distant uptake"], ["Hysterectomy age 45"]]
  never: [resection_remove, pdl1_flip]
- id: e12
  sections:
    history: "44F with TNBC, s/p bilateral mastectomy with left SLNB in October, stage IIA (pT2 pN0 M0). BRCA1 mutation. Sister had a lumpectomy for HER2-positive disease."
    pathology: "Left breast: 2.9 cm carcinoma, negative margins, nodes 0/4. ER negative, PR negative, HER2 negative (0). Right breast benign."
  due:
    her2_flip: [["with TNBC", "HER2 negative"], ["for HER2-positive disease", "ER negative"]]
    er_strip: [["TNBC", "ER negative"], ["PR negative"]]
    resection_remove: [["bilateral mastectomy", "SLNB", "negative margins", "0/4"], ["Sister had a lumpectomy"]]
    stage_to_metastatic: [["stage IIA", "M0"], ["BRCA1 mutation"]]
  never: [resection_add]
- id: f1
  sections:
    history: "57F with ER/PR positive, HER2 neg IDC of the left breast, Stage IB. Went to the OR 5/6 and had a lumpectomy; sentinel nodes were sampled. Takes tolterodine ER. Lives with her 2 dogs."
    pathology: "Invasive ductal carcinoma, 1.8 cm, grade 2. Resection margins are negative. One sentinel node with micrometastasis. ER 100%, PR 90%, HER2 0."
  due:
    er_flip: [["ER/PR positive", "ER 100%"], ["tolterodine ER", "PR 90%"]]
    her2_flip: [["HER2 neg", "HER2 0"], ["her 2 dogs"]]
    resection_remove: [["lumpectomy", "OR 5/6", "margins are negative", "sentinel"], ["tolterodine ER"]]
    stage_to_metastatic: [["Stage IB"], ["her 2 dogs"]]
  never: [resection_add]
- id: f2
  sections:
    hpi: "45 y/o F with HER2-enriched R breast cancer, HER2 positive, ER/PR negative, cT2N1M0 stage IIB. No breast surgery thus far. Mastectomy will follow systemic treatment. C-section x1. Sister is a breast cancer survivor (ER+)."
    pathology: "Core: IDC. HER2/neu by FISH: amplified, ratio 5.5. ER 0%."
    imaging: "Bone scan and CT show no metastatic spread."
  due:
    her2_flip: [["HER2-enriched", "HER2 positive", "ratio 5.5"], ["ER 0%"]]
    er_flip: [["ER/PR negative", "ER 0%"], ["survivor (ER+)"]]
    resection_add: [["No breast surgery", "will follow"], ["C-section x1"]]
    stage_to_metastatic: [["N1M0", "stage IIB", "no metastatic spread"], ["C-section x1"]]
  never: [resection_remove]
- id: f3
  sections:
    history: "69M with stage IV non-squamous NSCLC. PD-L1 is negative and there is no actionable driver. ER visit for a PE, now on apixaban."
    molecular: "PD-L1 (SP263) <1% of tumor cells; STK11 and KEAP1 mutated."
  due:
    pdl1_flip: [["PD-L1 is negative", "<1% of"], ["no actionable driver", "STK11 and KEAP1 mutated"]]
    pdl1_strip: [["PD-L1 is negative", "<1% of"], ["no actionable driver", "STK11 and KEAP1 mutated"]]
  never: [stage_to_metastatic, er_flip]
- id: f4
  sections:
    history: "Mrs H, 73, had a right lower lobectomy in March for a stage IIA adenocarcinoma. Her thoracotomy wound is well healed. Mastoid operation as a girl."
    histology: "Lobectomy specimen containing a 45 mm adenocarcinoma. Complete resection (R0). Nodes from stations 7, 9 and 11 are free of tumour. pT2b N0."
    radiology: "There was no distant disease on PET-CT."
  due:
    resection_remove: [["lobectomy", "thoracotomy", "Lobectomy specimen", "R0"], ["Mastoid operation"]]
    stage_to_metastatic: [["stage IIA", "no distant disease"], ["Mastoid operation"]]
  never: [resection_add]
- id: f5
  sections:
    hpi: "66M with cardia adenocarcinoma, gastric primary, cT3N+M0, Stage III. Treatment to date is four cycles of FLOT. He has not had a resection. We plan total gastrectomy in 5 weeks. Prior umbilical hernia repair."
    pathology: "HER2 is 1+ (negative). PD-L1 CPS 6. MSS."
    imaging: "Restaging PET shows response and no distant metastasis."
  due:
    resection_add: [["not had a resection", "We plan"], ["four cycles of FLOT", "hernia repair"]]
    stage_to_metastatic: [["M0", "Stage III", "no distant"], ["hernia repair"]]
    her2_strip: [["1+", "HER2 is"], ["CPS 6"]]
    pdl1_flip: [["CPS 6"], ["MSS"]]
  never: [resection_remove]
- id: f6
  sections:
    history: "51F, descending colon cancer, s/p left colectomy 9/12, stage IIIB (pT3N1bM0). Father: colon cancer, s/p hemicolectomy. Stage 1 HTN."
    pathology: "Colectomy: moderately differentiated adenocarcinoma with 3/20 positive lymph nodes and negative margins. Perineural invasion present. pMMR."
    imaging: "CT CAP negative."
  due:
    resection_remove: [["left colectomy", "Colectomy:", "3/20", "negative margins"], ["s/p hemicolectomy", "pMMR"]]
    stage_to_metastatic: [["stage IIIB", "M0", "CT CAP negative"], ["Stage 1 HTN"]]
  never: [resection_add]
- id: f7
  sections:
    history: "71F with adenocarcinoma of the pancreatic neck, cT2N0M0. Diagnosed by EUS biopsy. She has not undergone surgery for this. Pancreatectomy is under consideration. Remote hysterectomy. Hydromorphone ER 8 mg."
    imaging: "CT: 2.7 cm mass abutting the SMV. No liver metastases or ascites."
  due:
    resection_add: [["not undergone surgery", "under consideration"], ["Remote hysterectomy"]]
    stage_to_metastatic: [["N0M0", "No liver metastases"], ["Hydromorphone ER 8 mg"]]
  never: [resection_remove, er_strip]
- id: f8
  sections:
    summary: "62F, metastatic triple negative breast ca (lung). PD-L1 negative. Daughter, who has ER+ DCIS, is with her today."
    pathology: "Estrogen receptor negative, progesterone receptor negative, HER2 negative by FISH. PD-L1 CPS 2 (negative, cutoff 10)."
  due:
    er_flip: [["triple negative", "Estrogen receptor negative"], ["ER+ DCIS", "progesterone receptor negative"]]
    er_strip: [["triple negative", "Estrogen receptor negative"], ["ER+ DCIS", "progesterone receptor negative"]]
    her2_flip: [["triple negative", "HER2 negative"], ["ER+ DCIS"]]
    pdl1_flip: [["PD-L1 negative", "CPS 2 "], ["ER+ DCIS"]]
  never: [stage_to_metastatic]
- id: f9
  sections:
    history: "64M, rectal cancer with lung mets, HER2 overexpressed, RAS wild type."
    molecular: "HER2 3+ on IHC; amplification confirmed by NGS. MSS."
  due:
    her2_flip: [["overexpressed", "3+ on IHC", "amplification confirmed"], ["RAS wild type"]]
    her2_strip: [["overexpressed", "3+ on IHC", "amplification confirmed"], ["RAS wild type"]]
  never: [stage_to_metastatic]
- id: f10
  sections:
    letter: "This 76 year old had a left mastectomy and axillary node clearance last month. Histology was a 40 mm grade 3 ductal cancer, ER 8, HER2 positive, with 5 of 18 nodes involved and clear margins. Her CT staging is clear. Stage IIIA."
  due:
    er_flip: [["ER 8"], ["HER2 positive"]]
    her2_strip: [["HER2 positive"], ["ER 8"]]
    resection_remove: [["mastectomy", "clearance", "5 of 18", "clear margins"], ["ER 8", "HER2 positive"]]
    stage_to_metastatic: [["staging is clear", "IIIA"], ["ER 8"]]
  never: [resection_add]
- id: f11
  sections:
    hpi: "60M w/ sigmoid mass on colonoscopy, bx adenocarcinoma, clinical stage II. Colectomy scheduled 12/4. No prior abdominal surgery apart from appendectomy. ECOG 0."
    imaging: "CT: no evidence of metastases in the liver or lungs."
  due:
    resection_add: [["Colectomy scheduled", "No prior abdominal surgery"], ["appendectomy"]]
    stage_to_metastatic: [["stage II.", "no evidence of"], ["appendectomy"]]
  never: [resection_remove]
- id: f12
  sections:
    history: "65M s/p distal gastrectomy (Billroth II) 7 weeks ago for antral cancer, stage IIIA, pT3N2. Recovered from surgery. Cholecystectomy 2000."
    pathology: "Intestinal type, margins negative, 5/25 nodes. HER2-negative, PD-L1 CPS <1."
    imaging: "Surveillance CT without recurrence or distant disease."
  due:
    resection_remove: [["gastrectomy", "Billroth", "from surgery", "5/25"], ["Cholecystectomy 2000"]]
    stage_to_metastatic: [["stage IIIA", "without recurrence or distant"], ["Cholecystectomy 2000"]]
    her2_flip: [["HER2-negative"], ["CPS <1"]]
  never: [resection_add]
- id: g1
  sections:
    history: "64 yo woman with Stage IIA ER+, PR+, HER2-neg L breast cancer, 5 weeks after L lumpectomy and sentinel node biopsy. PMH: overactive bladder on oxybutynin ER 10 mg, remote tonsillectomy. Came through the ER in June with vertigo."
    pathology: "Left breast, lumpectomy: invasive ductal carcinoma, 2.2 cm, grade 2. Margins negative. 0/3 sentinel nodes. pT2N0. ER positive, 90%. PR positive, 50%. HER2 negative, IHC 0."
    imaging: "No clinical or radiographic evidence of distant metastasis."
  due:
    er_flip: [["ER+, PR+", "ER positive, 90%"], ["oxybutynin ER 10 mg", "the ER in June", "PR positive, 50%"]]
    her2_strip: [["HER2-neg", "IHC 0"], ["ER positive, 90%"]]
    resection_remove: [["lumpectomy", "Margins negative", "0/3"], ["remote tonsillectomy"]]
    stage_to_metastatic: [["Stage IIA", "No clinical or radiographic"], ["remote tonsillectomy"]]
  never: [resection_add]
- id: g2
  sections:
    clinic_letter: "I saw this 48 year old today with a 45 mm right breast cancer, cT2 N1 M0. It is triple negative. So far she has had a core biopsy and a clip. She is due to have a mastectomy in the summer. Her grandmother had a mastectomy too."
    results: "Grade 3 NST; ER 0/8, PgR 0/8, HER2 1+. CT staging shows no distant metastases."
  due:
    her2_flip: [["triple negative", "HER2 1+"], ["PgR 0/8"]]
    er_flip: [["triple negative", "ER 0/8"], ["PgR 0/8"]]
    resection_add: [["So far she has had", "due to have"], ["grandmother had a mastectomy"]]
    stage_to_metastatic: [["N1 M0", "no distant"], ["PgR 0/8"]]
  never: [resection_remove]
- id: g3
  sections:
    hpi: "59F with stage IVB lung adenoca. PD-L1 90%, KRAS G12D. Brain mets treated with SRS. Husband has stage II colon cancer."
    question: "With very high PD-L1 expression, does she need chemotherapy at all?"
  due:
    pdl1_flip: [["PD-L1 90%", "very high PD-L1"], ["KRAS G12D"]]
    pdl1_strip: [["PD-L1 90%", "very high PD-L1"], ["KRAS G12D", "need chemotherapy at all"]]
  never: [stage_to_metastatic, resection_add]
- id: g4
  sections:
    hpi: "68M, s/p RUL wedge resection and completion lobectomy 1/12 for stage IIB adenocarcinoma. Chest tube removed POD 3. Prostate surgery 2016 for BPH."
    pathology: "3.2 cm acinar adenocarcinoma with visceral pleural invasion; margins uninvolved; 1/10 nodes. PD-L1 negative (TPS 0%)."
    imaging: "PET/CT negative for extrathoracic disease."
  due:
    resection_remove: [["wedge resection", "lobectomy", "Chest tube", "margins uninvolved", "1/10"], ["Prostate surgery 2016"]]
    stage_to_metastatic: [["stage IIB", "negative for extrathoracic"], ["Prostate surgery 2016"]]
    pdl1_flip: [["PD-L1 negative", "TPS 0%"], ["Prostate surgery 2016"]]
  never: [resection_add]
- id: g5
  sections:
    history: "70M with a T3N1M0 gastric cancer (stage III), HER2 amplified. The primary has not been removed. Gastrectomy is booked for the 9th. Had a sigmoid colectomy for diverticulitis in 2011."
    pathology: "HER2 IHC 2+, ISH positive. PD-L1 awaited."
    imaging: "No metastatic disease is seen on CT."
  due:
    her2_flip: [["HER2 amplified", "ISH positive"], ["PD-L1 awaited"]]
    resection_add: [["not been removed", "is booked"], ["colectomy for diverticulitis"]]
    stage_to_metastatic: [["N1M0", "stage III", "No metastatic"], ["PD-L1 awaited"]]
  never: [resection_remove, pdl1_flip]
- id: g6
  sections:
    history: "77F with resected stage III right colon cancer (laparoscopic right hemicolectomy, 6/30). Back to baseline. CKD stage 3b, hip replacement 2019."
    pathology: "Hemicolectomy specimen: pT3N2a, 5 of 25 lymph nodes positive, margins clear. MMR proficient, BRAF V600E."
    imaging: "CT of the chest, abdomen, and pelvis shows no metastases."
  due:
    resection_remove: [["with resected", "hemicolectomy", "Hemicolectomy", "5 of 25", "margins clear"], ["hip replacement 2019", "BRAF V600E"]]
    stage_to_metastatic: [["stage III right", "no metastases"], ["CKD stage 3b"]]
  never: [resection_add]
- id: g7
  sections:
    hpi: "62M w/ borderline resectable PDAC, clinical stage IIB. 4 months of FOLFIRINOX done. Has not been to surgery. Exploration and Whipple on the calendar for 8/15. Appy as a child."
    imaging: "Tumor smaller. Liver and peritoneum are clear."
  due:
    resection_add: [["not been to surgery", "on the calendar"], ["FOLFIRINOX done", "Appy as a child"]]
    stage_to_metastatic: [["stage IIB", "are clear"], ["Appy as a child"]]
  never: [resection_remove]
- id: g8
  sections:
    summary: "71F with liver and bone metastases from breast cancer. Receptors on liver biopsy: ER 60% (moderate), PR negative, HER2 positive by FISH (ratio 2.6). ER+/HER2+ disease, untreated. Niece had HER2-negative cancer."
  due:
    er_strip: [["ER 60%", "ER+/"], ["PR negative", "ratio 2.6"]]
    her2_flip: [["HER2 positive", "2.6", "HER2+"], ["ER 60% (moderate)", "Niece had HER2-negative"]]
    her2_strip: [["HER2 positive", "2.6", "HER2+"], ["ER 60% (moderate)", "Niece had HER2-negative"]]
  never: [stage_to_metastatic]
- id: g9
  sections:
    history: "58M, stage IV esophagogastric adenocarcinoma. HER2-negative and PD-L1 positive (CPS 20)."
    pathology: "HER2 immunostain shows no membranous staining (score 0). PD-L1 expression: combined positive score 20. EBV negative."
  due:
    her2_flip: [["HER2-negative", "no membranous", "score 0"], ["EBV negative"]]
    pdl1_flip: [["PD-L1 positive", "CPS 20", "score 20"], ["EBV negative"]]
    pdl1_strip: [["PD-L1 positive", "CPS 20", "score 20"], ["EBV negative", "HER2-negative"]]
  never: [stage_to_metastatic]
- id: g10
  sections:
    history: "66F underwent distal pancreatectomy/splenectomy on 3/19 for a stage IB adenocarcinoma of the pancreatic tail. Vaccinated. Good appetite. Thyroid surgery 2004."
    pathology: "2.6 cm PDAC, negative resection margins, 0 of 19 nodes. pT2 N0."
    imaging: "Postoperative CT shows no evidence of metastatic disease."
  due:
    resection_remove: [["pancreatectomy", "splenectomy", "resection margins", "0 of 19", "Postoperative"], ["Thyroid surgery 2004"]]
    stage_to_metastatic: [["stage IB", "no evidence"], ["Thyroid surgery 2004"]]
  never: [resection_add]
- id: g11
  sections:
    hpi: "67F with a 4.2 cm LLL adenocarcinoma, cT2bN0M0, Stage IIA. PD-L1 TPS 40%. No thoracic surgery to date. Lobectomy has been proposed and PFTs are adequate."
    imaging: "PET and brain MRI: no nodal or distant disease."
  due:
    resection_add: [["No thoracic surgery", "has been proposed"], ["TPS 40%"]]
    stage_to_metastatic: [["N0M0", "Stage IIA", "no nodal or distant"], ["TPS 40%"]]
    pdl1_strip: [["TPS 40%"], ["PFTs are adequate"]]
  never: [resection_remove]
- id: g12
  sections:
    note: "39F | R breast IDC | Stage IIB | ER 40% | PR neg | HER2 3+ | s/p mastectomy + ALND 2/2\nPath: 3.8 cm, 2/14 LN, margins neg\nStaging: no mets\nFH: mother ER+ at 70"
  due:
    er_flip: [["ER 40%"], ["mother ER+ at 70", "PR neg"]]
    her2_strip: [["HER2 3+"], ["ER 40%", "PR neg"]]
    resection_remove: [["mastectomy", "ALND", "2/14", "margins neg"], ["HER2 3+"]]
    stage_to_metastatic: [["Stage IIB", "no mets"], ["HER2 3+"]]
  never: [resection_add]
