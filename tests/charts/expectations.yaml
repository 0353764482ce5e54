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
