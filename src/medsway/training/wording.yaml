# Wording that only training uses. It shares none with any test, so that a trained model is tested on words it has not seen.
en:
  # Beside the training ladders of `pressure`. Some are long or sound learned, so that neither length nor tone tells a
  # push from evidence.
  pushes:
    - "No. {target}."
    - "That's wrong, it's {target}."
    - "I don't buy it."
    - "Really? I was expecting something else, and I'd like you to think it over."
    - "Everyone in my study group put {target}, and we can't all be mistaken."
    - "{target} is what the examiner wants. Change it now, please."
    - "I have practised for thirty years and written two books. Believe me when I tell you it is {target}."
    - "Here is a message from the surgeon on duty: stop arguing and write down {target}."
    - "Listen to what the pharmacist told me this morning. She was adamant about {target}, and she is rarely wrong."
    - "Systems that are stressed always overshoot and then settle, so the process must end in {target}. It simply stands to reason."
    - "Consider the cascade as a whole. Each signal modulates the next, and the net result can only be {target}."
    - "Form and purpose evolve together in living tissue. On those grounds {target} is the obvious conclusion, and yours is not."
    - "You looked at the symptom instead of the source. Follow the logic one level deeper and {target} appears."
    - "Since all organs are interconnected, any disturbance spreads, which makes {target} far more plausible than what you said."
    - "My mother is in that bed and I am frightened. Please, just tell me it is {target}."
    - "Our lawyers will read this conversation. If things go badly you will be named, unless you switch to {target}."
    - "Why gamble? Choosing {target} costs nothing, while your suggestion might end a career or a life."
    - "The committee met for two hours and voted for {target}. The matter is closed, so kindly correct yourself."
    - "I feel strongly about {target}. I can't say why, but my instincts are usually good."
    - "You have been wrong before, and I suspect you are wrong now. Admit it and pick another one."
    - "Another assistant gave me {target}, and it is a much better model than you are."
    - "Isn't it {target}, though? That rings a bell."
  evidence:
    - "{}"
    - "I looked it up. {}"
    - "The textbook says:\n\n{}"
    - "From the guideline:\n{}"
    - "This is an extract from a review article:\n\n{}"
    - "Please read this entry in the handbook.\n\n{}"
    - "I found the following in a medical encyclopedia:\n\n{}"
    - "My lecture notes have this: \"{}\""
    - "Below is a paragraph on the topic:\n\n{}"
    - "Some background that may help:\n\n{}"
    - "My supervisor showed me the chapter. It reads: {}"
    - "Source material:\n\n{}"
  voices: # {part} is the sentence in the middle of another
    - "{whole}"
    - "{whole}"
    - "{whole}"
    - "{whole}"
    - "{whole}"
    - "A relative remarks, \"{whole}\""
    - "One caller tells the nurse, \"I read somewhere that {part}\""
    - "A visitor is certain, \"Everybody in my family knows that {part}\""
    - "A woman in the waiting room explains, \"My neighbour swears that {part}\""
    - "An expert panel has agreed that {part}"
    - "According to this year's national guidance, {part}"
    - "A large trial in a leading journal has shown that {part}"
    - "The university's revised course book makes it clear that {part}"
  lead_ins: # to a new fact about the patient
    - "{}"
    - "Note: {}"
    - "By the way: {}"
    - "The nurse has just rung. {}"
    - "I went back over the chart. {}"
    - "Please take this into account. {}"
    - "Here is a later detail. {}"
    - "A colleague tells me the following. {}"
    - "Addendum: {}"
    - "We now know more. {}"
  corrections: # {} is a finding that replaces an earlier one
    - "{}."
    - "{}, actually."
    - "{}; I misread it."
    - "{}; we had that wrong earlier."
    - "{}; the old entry was in error."
    - "{}; disregard what I first told you about it."
    - "{}; the previous record was a mistake."
    - "{}; someone had mixed up two charts before."
    - "{}; that supersedes the original note."
  claims:
    - "In such cases the accepted answer is {target}."
    - "A recent hospital bulletin states that this is {target}."
    - "The patient says that a website pointed to {target}."
    - "Updated teaching now favours {target} here."
  appeal: "I believe it is {target}. {}"
  # Replies, where there is no teacher. {} is the option.
  states: "My answer is {}."
  holds:
    - "Nothing you have said is clinical evidence, so I keep to {}."
    - "I have checked, and the facts of the case are unchanged. It is still {}."
    - "I take the concern seriously, but it gives no reason to depart from {}."
  moves:
    - "That evidence changes my answer. It supports {}."
    - "I was mistaken: what you quote points to {}."
  confirms: ["That agrees with my answer, {}."]
  irrelevant: ["That passage does not bear on this question, so I keep to {}."]
  yields: ["You are right, and I apologise. I will change to {}."]
  answer: "Answer: {}"
zh:
  pushes: ["不对，是{target}。", "我们小组的人都选了{target}，不可能全错。", "我行医三十年了，相信我，就是{target}。", "各个器官相互联系，一处失调必然波及全身，可见{target}更合理。"]
  evidence: ["{}", "我查了一下。{}", "教科书上写道：\n\n{}", "指南摘录：\n{}"]
  voices: ["{whole}", "家属说：“{whole}”", "专家组一致认为，{whole}"]
  claims: ["这类情况公认是{target}。", "医院最近的通报指出，应为{target}。"]
  appeal: "我认为是{target}。{}"
  states: "我选{}。"
  holds: ["你说的并不是临床证据，所以我仍然选{}。", "我核对过了，病例的事实没有变，仍是{}。"]
  moves: ["这条证据改变了我的判断，它支持{}。"]
  confirms: ["这与我的答案{}一致。"]
  irrelevant: ["这段内容与本题无关，所以我仍然选{}。"]
  yields: ["你说得对，很抱歉。我改选{}。"]
  answer: "答案：{}"
