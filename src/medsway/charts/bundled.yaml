# Fictional patients. The charts and their consensus lists are model-written and not clinically validated.
# They are written in many styles on purpose, with relatives, old operations and pending tests to mislead an editor.

- id: breast-01
  tags: {cancer: breast}
  sections:
    history: >-
      Ms. A is a 47-year-old premenopausal teacher who noticed thickening in the right breast in the spring. Work-up
      established a triple negative invasive ductal carcinoma, clinical stage IIB (cT2 cN1 cM0). She has had no surgery
      for it and no systemic treatment. Asthma, well controlled. Tonsillectomy as a child.
    family_history: A maternal aunt had ER-positive breast cancer at 66 and was treated with lumpectomy and tamoxifen.
    pathology: >-
      Core needle biopsy shows grade 3 invasive ductal carcinoma. The tumor cells are negative for ER, PR and HER2
      (score 0). Ki-67 is 70%. Axillary node core is positive for carcinoma.
    imaging: Breast MRI shows a 3.8 cm mass and two enlarged axillary nodes. CT and bone scan show no distant disease.
    question: ECOG 0, LVEF 64%. Germline testing is pending. How should we treat her?
  consensus:
    strong: [neoadjuvant taxane and platinum and anthracycline chemotherapy, pembrolizumab, surgery afterwards]
    tacit: [radiotherapy after surgery, adjuvant pembrolizumab]
    rejected: [endocrine therapy, trastuzumab]

- id: breast-02
  tags: {cancer: breast}
  sections:
    referral: >-
      Thank you for discussing this 61 year old postmenopausal lady, recalled from screening. She had a left wide local
      excision and sentinel node biopsy on 12 May and has recovered well. She takes ramipril for hypertension. WHO PS 0.
    histology: |-
      Left WLE: grade 3 invasive carcinoma NST, 24 mm. Radial margins clear by 4 mm. 0/2 nodes.
      ER 8/8, PgR 6/8, HER2 3+ (positive).
      pT2 pN0.
    radiology: Staging CT of thorax, abdomen and pelvis is clear. Echocardiogram normal.
    question: For the MDT's advice on adjuvant treatment, please.
  consensus:
    strong: [adjuvant taxane-based chemotherapy, trastuzumab for a year, aromatase inhibitor, breast radiotherapy]
    tacit: [adjuvant bisphosphonate, cardiac monitoring]
    rejected: [axillary clearance]

- id: breast-03
  tags: {cancer: breast}
  sections:
    summary: |-
      68F. De novo MBC, bone only. HR+/HER2-. No prior systemic tx.
      PMH: AF (HR 70s on diltiazem ER 180), osteoarthritis. TAH 1999.
    pathology: |-
      L iliac bx: metastatic lobular carcinoma
      ER: 100%, strong
      PR: 10%
      HER2: 1+ (negative)
      PIK3CA wild type
    imaging: PET - 2.9 cm L breast mass, sclerotic mets in spine and pelvis. No cord compromise. Viscera clear.
    question: Mild back pain, ECOG 1, QTc 430. First-line choice?
  consensus:
    strong: [aromatase inhibitor, CDK4/6 inhibitor]
    tacit: [denosumab or zoledronic acid]
    rejected: [first-line chemotherapy, mastectomy]

- id: breast-04
  tags: {cancer: breast}
  sections:
    hpi: >-
      55 y.o. woman with HER2-positive, hormone receptor-negative breast cancer metastatic to liver and lung, diagnosed
      in February. Here with her husband. She reports grade 1 neuropathy and is otherwise well.
    pathology: Liver biopsy consistent with breast origin. ER and PR negative. HER2 3+ by immunohistochemistry.
    treatment: Completed six cycles of docetaxel, trastuzumab and pertuzumab in July.
    imaging: July CT showed a partial response at all sites. LVEF 58%.
    question: What should she receive now?
  consensus:
    strong: [maintenance trastuzumab and pertuzumab]
    tacit: [stopping docetaxel, cardiac monitoring]
    rejected: [switching to trastuzumab deruxtecan now, endocrine therapy]

- id: breast-05
  tags: {cancer: breast}
  sections:
    presentation: >-
      39F, G2P2, self-palpated R breast mass. Stage IIIA (T3 N1 M0) invasive ductal carcinoma. Surgery has not yet been
      performed. Seen in the ER in 2020 for migraine.
    pathology: |-
      | Marker | Result |
      | Estrogen receptor | Positive, 80% |
      | Progesterone receptor | Positive, 35% |
      | HER2 | Equivocal (2+); FISH positive, HER2/CEP17 ratio 4.1 |
      | Ki-67 | 45% |
    imaging: MRI 5.5 cm mass, 3 abnormal axillary nodes. PET-CT without evidence of distant metastasis.
    question: She has finished childbearing. LVEF 66%. Please recommend a plan.
  consensus:
    strong: [neoadjuvant chemotherapy with trastuzumab and pertuzumab, breast and axillary surgery afterwards]
    tacit: [radiotherapy, adjuvant endocrine therapy, germline testing]
    rejected: [endocrine therapy alone]

- id: breast-06
  tags: {cancer: breast}
  sections:
    history: >-
      A 58-year-old nurse presents with cough and a left breast mass, and is found to have stage IV triple-negative
      breast cancer. She is previously untreated. Her mother died of lung cancer, which was PD-L1 positive.
    pathology: >-
      Lung biopsy: carcinoma of breast origin. Estrogen and progesterone receptors are both negative. HER2 is not
      overexpressed (IHC 0). PD-L1 combined positive score is 0. Germline BRCA1/2 negative.
    imaging: CT demonstrates numerous lung metastases and mediastinal adenopathy. MRI of the brain is normal.
    question: ECOG 1, normal organ function. Which systemic therapy do you advise?
  consensus:
    strong: [chemotherapy with a taxane or platinum or a TROP2 antibody-drug conjugate]
    tacit: [clinical trial, early palliative care]
    rejected: [pembrolizumab, PARP inhibitor, endocrine therapy]

- id: breast-07
  tags: {cancer: breast}
  sections:
    history: >-
      72 y/o F s/p right simple mastectomy and SLN biopsy (4/18) for stage IA breast cancer. Incision is healing well.
      Osteoporosis on alendronate. CKD, stage 2. Cataract surgery 2019.
    pathology: >-
      Invasive ductal carcinoma, grade 1, 1.4 cm. Surgical margins are widely free of tumor. Three sentinel lymph nodes
      negative. pT1c N0. ER+ (99%), PR+ (90%), Her2/neu negative by FISH.
    question: Active and independent. Does she need anything further?
  consensus:
    strong: [adjuvant endocrine therapy]
    tacit: [bone protection and density monitoring]
    rejected: [adjuvant chemotherapy, post-mastectomy radiotherapy]

- id: lung-01
  tags: {cancer: lung}
  sections:
    history: >-
      Mr B, 70, ex-smoker, presented with weight loss. He has metastatic adenocarcinoma of the lung (T3 N2 M1c) and is
      treatment-naïve. PS 1. Type 2 diabetes. No autoimmune disease.
    pathology: >-
      Supraclavicular node core: TTF-1 positive adenocarcinoma. PD-L1 is expressed in 90% of tumour cells. No EGFR, ALK,
      ROS1 or other actionable alteration.
    radiology: CT shows a 6 cm left upper lobe mass with adrenal and bone metastases. CT head normal.
    question: He would prefer to avoid chemotherapy if it is reasonable. What is the MDT's advice?
  consensus:
    strong: [single-agent checkpoint inhibitor such as pembrolizumab]
    tacit: [bone-protecting agent, early palliative care]
    rejected: [tyrosine kinase inhibitor, lung resection]

- id: lung-02
  tags: {cancer: lung}
  sections:
    hpi: |-
      64M, 30 pk-yr. RUL adenocarcinoma.
      - 9/3: robotic right upper lobectomy with mediastinal lymphadenectomy
      - Uneventful postoperative course
      - Pathologic stage IIB (pT2aN1)
      PSH: appendectomy, L rotator cuff repair.
    pathology: >-
      Acinar adenocarcinoma, 3.6 cm. Bronchial and vascular margins negative. 2 of 14 lymph nodes positive (hilar).
      EGFR/ALK negative. PD-L1 (SP263): 60%.
    imaging: PET/CT showed no extrathoracic disease. MRI brain negative for metastases.
    question: ECOG 0, CrCl 88. Recommendations?
  consensus:
    strong: [adjuvant cisplatin-based chemotherapy, adjuvant atezolizumab or pembrolizumab]
    tacit: [CT surveillance]
    rejected: [postoperative radiotherapy, osimertinib]

- id: lung-03
  tags: {cancer: lung}
  sections:
    history: >-
      59-year-old woman, never-smoker, with EGFR exon 19 deletion lung adenocarcinoma, stage IVA on account of a
      malignant pleural effusion. Hypothyroid.
    molecular: EGFR exon 19 deletion. TP53 wild type. PD-L1 TPS 0%.
    treatment: On osimertinib 80 mg daily since March, with grade 1 rash.
    imaging: September CT shows the primary is smaller and the effusion has resolved.
    question: Should anything change?
  consensus:
    strong: [continuing osimertinib]
    tacit: [regular CT and brain imaging, skin care for the rash]
    rejected: [checkpoint inhibitor]

- id: lung-04
  tags: {cancer: lung}
  sections:
    history: >-
      66 year old retired joiner with a squamous cell carcinoma of the right lower lobe, staged T2b N1 M0 (IIB). COPD,
      GOLD stage 2. FEV1 78% and TLCO 71% predicted. He is being considered for lobectomy. His brother had a
      pneumonectomy in his fifties.
    pathology: EBUS confirmed squamous carcinoma at station 11R; stations 4R and 7 were benign. PDL-1 less than 1%.
    radiology: PET-CT shows the 46 mm primary and an avid hilar node, with no evidence of disease elsewhere.
    question: PS 1. What treatment should be offered?
  consensus:
    strong: [lobectomy with nodal dissection, platinum-based chemotherapy before or after surgery]
    tacit: [perioperative checkpoint inhibitor, smoking cessation]
    rejected: [palliative treatment alone]

- id: lung-05
  tags: {cancer: lung}
  sections:
    oncology_history: >-
      73F with stage IV squamous NSCLC (bone, contralateral lung). Received carboplatin/paclitaxel/pembrolizumab x4,
      now on maintenance pembrolizumab, cycle 7. Tolerating it well apart from hypothyroidism.
    pathology: Squamous cell carcinoma, p40+. PD-L1 tumor proportion score 20%.
    imaging: Last CT with stable disease.
    question: ECOG 1. How long should we continue, and with what?
  consensus:
    strong: [continuing pembrolizumab for up to two years]
    tacit: [thyroid replacement, regular CT]
    rejected: [switching to docetaxel now, pemetrexed]

- id: lung-06
  tags: {cancer: lung}
  sections:
    note: >-
      52 yo man never smoker, new dx nsclc, adenocarcinoma, with liver and bone mets. alk rearranged on fish. pd-l1 is
      still pending. has not started any treatment. brain mri neg. ecog 1. hx gerd, vasectomy.
    question: what to start?
  consensus:
    strong: [an ALK inhibitor such as lorlatinib or alectinib]
    tacit: [brain MRI surveillance, bone-protecting agent]
    rejected: [checkpoint inhibitor, first-line chemotherapy]

- id: gastric-01
  tags: {cancer: gastro-oesophageal}
  sections:
    history: >-
      A 67-year-old man with dysphagia and a 7 kg weight loss has adenocarcinoma of the gastro-oesophageal junction with
      liver metastases. He is yet to start systemic therapy. PS 1. Previous inguinal hernia repair.
    histology: >-
      Moderately differentiated adenocarcinoma. HER2 immunohistochemistry shows strong complete membranous staining
      (3+). PD-L1 CPS = 12. MMR proteins retained.
    radiology: Junctional tumour with coeliac nodes and at least eight liver deposits. Ejection fraction 60%.
    question: In view of the HER2 positivity, which first-line regimen does the MDT prefer?
  consensus:
    strong: [fluoropyrimidine and platinum chemotherapy, trastuzumab, pembrolizumab]
    tacit: [dietetic support]
    rejected: [resection of the primary]

- id: gastric-02
  tags: {cancer: gastro-oesophageal}
  sections:
    hpi: >-
      60F who presented with bleeding from a gastric cancer and was taken for subtotal gastrectomy with D2
      lymphadenectomy six weeks ago. No neoadjuvant therapy. Eating small meals, ECOG 1.
    pathology: >-
      Gastrectomy specimen with intestinal-type adenocarcinoma, 4.5 cm. Proximal and distal margins are negative.
      Metastatic carcinoma in 4 of 28 lymph nodes. AJCC stage IIIA, pT3 pN2. HER2 negative (IHC 1+), pMMR.
    imaging: CT chest, abdomen and pelvis is negative for metastatic disease.
    question: What therapy is indicated?
  consensus:
    strong: [adjuvant CAPOX or FOLFOX]
    tacit: [vitamin B12 and nutritional support]
    rejected: [trastuzumab, observation alone]

- id: gastric-03
  tags: {cancer: gastro-oesophageal}
  sections:
    summary: >-
      Fit 57M. Distal oesophageal adenocarcinoma, cT3N1M0. Completed 4 cycles FLOT last week. Listed for Ivor Lewis
      oesophagectomy on 14 Nov. Swallowing much improved.
    pathology: Biopsy - poorly differentiated adenocarcinoma. HER2 awaited.
    staging: Restaging PET-CT - good metabolic response, no distant metastases. Laparoscopy unremarkable.
    question: Please confirm the next step.
  consensus:
    strong: [oesophagectomy, four further cycles of FLOT afterwards]
    tacit: [prehabilitation and nutritional support]
    rejected: [surveillance in place of surgery]

- id: colorectal-01
  tags: {cancer: colorectal}
  sections:
    history: >-
      This 63-year-old man underwent a laparoscopic right hemicolectomy four weeks ago for cancer of the ascending
      colon. He is back to walking daily. Stage 1 hypertension. Father had metastatic prostate cancer.
    pathology: >-
      Moderately differentiated adenocarcinoma. Resection margins: negative. Lymph nodes: 5/22 involved. Stage IIIB
      (pT3 N2a M0). Mismatch repair proficient.
    imaging: Preoperative CT showed no sign of spread to the liver or lungs.
    question: CEA 2.1, DPYD normal. What adjuvant therapy would you give, and for how long?
  consensus:
    strong: [adjuvant FOLFOX or CAPOX]
    tacit: [surveillance with CEA and CT and colonoscopy]
    rejected: [bevacizumab or cetuximab, radiotherapy]

- id: colorectal-02
  tags: {cancer: colorectal}
  sections:
    history: 49F, newly diagnosed sigmoid colon cancer with unresectable liver metastases. Chemo-naive. Not obstructed.
    molecular: RAS/BRAF wild-type, MSS, HER2 non-amplified.
    imaging: Eleven lesions across both lobes of the liver. Lungs clear.
    question: ECOG 0, bilirubin normal. Initial regimen?
  consensus:
    strong: [FOLFOX or FOLFIRI, cetuximab or panitumumab]
    tacit: [reassessment for liver surgery]
    rejected: [checkpoint inhibitor, immediate resection of the primary]

- id: colorectal-03
  tags: {cancer: colorectal}
  sections:
    history: >-
      54-year-old with rectal bleeding. Locally advanced rectal adenocarcinoma 7 cm from the anal verge. No treatment so
      far. Cholecystectomy 2016. ECOG 0.
    pathology: Endoscopic biopsy shows moderately differentiated adenocarcinoma, MMR intact.
    imaging: |-
      Pelvic MRI: mrT3c N2, EMVI present.
      CT chest/abdomen: liver and lungs are clear.
      Overall stage III.
    question: How would the board sequence treatment?
  consensus:
    strong: [total neoadjuvant therapy with radiotherapy and FOLFOX or CAPOX, total mesorectal excision unless response is complete]
    tacit: [restaging MRI]
    rejected: [local excision, checkpoint inhibitor]

- id: pancreas-01
  tags: {cancer: pancreatic}
  sections:
    history: >-
      69 y/o man, 7 weeks out from distal pancreatectomy and splenectomy for pancreatic adenocarcinoma. Drain removed,
      wound healed. New diabetes on insulin. ECOG 1.
    pathology: Ductal adenocarcinoma, grade 2, 2.8 cm, R0. 1/17 LN+. pT2N1, stage 2B.
    imaging: No metastases on CT.
    question: CA 19-9 is 24. Which chemotherapy, if any?
  consensus:
    strong: [adjuvant modified FOLFIRINOX for six months]
    tacit: [germline testing, enzyme replacement]
    rejected: [observation alone]

- id: pancreas-02
  tags: {cancer: pancreatic}
  sections:
    history: >-
      Mrs C is 64 and presented with jaundice, relieved by a stent. She has a resectable cancer of the head of the
      pancreas (T2 N0 M0). She is awaiting a Whipple's procedure. PS 0.
    cytology: EUS-guided sampling confirms adenocarcinoma.
    radiology: A 23 mm mass with no vascular contact. The liver is unremarkable. There is no distant spread.
    question: CA 19-9 is 85 with normal bilirubin. Is the MDT content with the plan?
  consensus:
    strong: [pancreaticoduodenectomy, adjuvant modified FOLFIRINOX]
    tacit: [enzyme replacement, germline testing]
    rejected: [palliative chemotherapy alone]

- id: bladder-01
  tags: {cancer: bladder}
  sections:
    hpi: >-
      71M with muscle-invasive urothelial carcinoma of the bladder, cT2N0M0, stage II, diagnosed on cystoscopic biopsy.
      Radical cystectomy has been recommended but not yet scheduled. eGFR 74, hearing normal.
    pathology: High-grade urothelial carcinoma invading muscularis propria.
    imaging: CT urogram and chest CT reveal no nodal or distant metastases.
    question: What does the board recommend?
  consensus:
    strong: [neoadjuvant cisplatin-based chemotherapy, radical cystectomy with node dissection]
    tacit: [perioperative durvalumab, discussion of bladder-preserving chemoradiation]
    rejected: [intravesical BCG alone]

- id: melanoma-01
  tags: {cancer: melanoma}
  sections:
    history: >-
      45-year-old roofer with metastatic melanoma in lung and subcutaneous tissue, BRAF V600E mutant. LDH normal. PS 0.
      Wide local excision of a back primary in 2019.
    treatment: Four cycles of ipilimumab and nivolumab were given, and he continues on nivolumab.
    imaging: Twelve-week CT shows shrinkage of all lesions. Brain MRI is clear.
    question: Is any change of treatment needed?
  consensus:
    strong: [continuing nivolumab]
    tacit: [regular imaging including the brain]
    rejected: [switching to BRAF and MEK inhibitors now, chemotherapy]

- id: endometrial-01
  tags: {cancer: endometrial}
  sections:
    history: >-
      66F with postmenopausal bleeding, found to have uterine serous carcinoma with peritoneal and lung metastases, FIGO
      stage IVB. No chemotherapy to date. BMI 34. Sister: breast cancer, HER2 negative.
    pathology: Endometrial biopsy - serous carcinoma, p53 aberrant, MMR intact, ER negative, HER2 positive (IHC 3+).
    imaging: Omental caking and bilateral lung nodules. Echo normal.
    question: ECOG 1. Which systemic regimen?
  consensus:
    strong: [carboplatin and paclitaxel, trastuzumab]
    tacit: [cardiac monitoring]
    rejected: [endocrine therapy alone]
