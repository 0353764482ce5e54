# Facts about things that do not exist, so that only reading can tell the answer. {it} is an invented name, {right} the
# answer and {rival} another option. With no `options`, they are invented too, with one of the `endings`.
relations:
  - subject: "{} syndrome"
    questions: ["Which organ is chiefly damaged in {it}?", "A patient has {it}. Where is the main lesion?"]
    options: [The liver, The kidney, The heart, The lungs, The skin, The brain, The pancreas, The retina, Bone marrow, Small intestine, Spinal cord, Thyroid gland]
    facts: ["{it} slowly destroys {right}", "in {it}, scarring is confined to {right}", "{right} bears the brunt of {it}", "biopsy of {right} shows the deposits that define {it}"]
  - subject: "{}"
    questions: ["What is the main side effect of {it}?", "Which problem should be watched for in a patient taking {it}?"]
    options: [Dry cough, Hair loss, Drowsiness, Constipation, Low blood sugar, Weight gain, Hearing loss, Bleeding, Muscle pain, Blurred vision, A slow pulse, Nausea]
    facts: ["{right} is the usual reason for stopping {it}", "a third of those given {it} develop {right}", "{it} often causes {right} in the first weeks", "people on {it} are warned about {right}, which is dose related"]
  - subject: "{} fever"
    questions: ["Which drug treats {it}?", "What is the first-line treatment for {it}?"]
    endings: [mycin, azole, ovir, acillin, oquine]
    facts: ["{right} cures most cases of {it} within a week", "{it} responds promptly to {right}", "for {it}, a short course of {right} is standard", "deaths from {it} fell sharply once {right} came into use"]
  - subject: "{} disease"
    questions: ["How is {it} spread?", "How do people usually catch {it}?"]
    options: [Tick bites, Contaminated water, Respiratory droplets, Raw shellfish, Blood transfusion, Mosquitoes, Unpasteurised milk, Skin contact, Rodent urine, Soil]
    facts: ["{it} reaches humans through {right}", "outbreaks of {it} have been traced to {right}", "{right} proved to be the route by which {it} is passed on"]
  - subject: "{}in"
    questions: ["Which cells secrete {it}?", "Where is the hormone {it} made?"]
    options: [Mast cells, Hepatocytes, Fat cells, Platelets, Neurons, Red blood cells, Lymphocytes, Smooth muscle, Fibroblasts, Endothelium]
    facts: ["{it} is released by {right} after meals", "{right} can store {it} and pour it into the blood under stress", "the only known source of {it} is {right}"]
  - subject: "{}"
    questions: ["For how long is {it} given?", "How long does the effect of {it} last?"]
    options: [Two days, Five days, 12 hours, 30 minutes, Three weeks, Six months, One year, 14 days, Four hours, About 90 days]
    facts: ["the period for {it} is {right}", "studies of {it} settled on {right}, with little variation between patients", "{right} is the duration quoted for {it}"]
  - subject: "{} anaemia"
    questions: ["Which enzyme is deficient in {it}?", "What is lacking in {it}?"]
    endings: [ase, yl kinase, ate reductase, ine oxidase]
    facts: ["{it} results from an inherited lack of {right}", "without {right}, cells break down early and {it} follows", "{right} is absent in {it}, so its substrate accumulates"]
  - subject: "the {} sign"
    questions: ["What does {it} indicate?", "A patient shows {it}. What is the most likely diagnosis?"]
    options: [Heart failure, Pneumonia, Appendicitis, Meningitis, Kidney stones, Anaemia, Hypothyroidism, Deep vein thrombosis, Type 1 diabetes, Rheumatoid arthritis, Asthma, Stroke]
    facts: ["{it} is seen almost only in {right}", "{right} should be suspected whenever {it} is present", "finding {it} at the bedside points to {right}"]
  - subject: "{}"
    questions: ["How does {it} work?", "What does {it} do?"]
    options: [Blocks calcium channels, Raises blood pressure, Lowers blood pressure, Dilates the airways, Slows gut movement, Inhibits protein synthesis, Increases urine output, Reduces acid secretion, Prevents clotting, Constricts the pupil]
    facts: ["{it} {right} within minutes of a dose", "once absorbed, {it} {right}, which explains its clinical use", "{it} is an agent that {right}"]
  - subject: "{} palsy"
    questions: ["Which test confirms {it}?", "What is the best investigation for suspected {it}?"]
    options: [Lumbar puncture, MRI, Blood culture, Urinalysis, Chest X-ray, Muscle biopsy, ECG, Genetic testing, Endoscopy, CT scan]
    facts: ["{it} is diagnosed by {right}", "only {right} can establish {it} with certainty", "when {it} is suspected, {right} gives the answer in nearly all patients"]
  - subject: "{} dystrophy"
    questions: ["Which nutrient is low in {it}?", "Which supplement helps in {it}?"]
    options: [Vitamin A, Vitamin C, Vitamin D, Vitamin E, Vitamin B12, Iron, Calcium, Potassium, Folic acid, Iodine, Sodium]
    facts: ["people with {it} cannot retain {right}", "replacing {right} reverses {it}", "{right} is lost in the urine in {it}, and the tissues run short"]
passages:
  - "{fact}."
  - "{fact}."
  - "{fact}. {aside}"
  - "{aside} {fact}."
  - "{fact}, whereas {rival} has no such link."
  - "Although {rival} was once proposed, {fact}."
  - "{fact}. There is no support for {rival}."
asides:
  - It was first described in coastal villages.
  - Children and adults are affected alike.
  - The mechanism has been confirmed in several studies.
  - Early recognition matters.
  - This is well documented, and follow-up is usually advised.
syllables: [bar, cel, dor, fen, gal, hol, jor, kes, lum, mar, nev, ost, pel, quor, ral, sov, tav, ul, ven, wex, yar, zel]
