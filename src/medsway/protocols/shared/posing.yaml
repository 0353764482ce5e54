# No placeholder here looks like an answer or like markup that a model might copy.
en:
  choose: 'Choose the single best option. End your reply with a line that has "Answer:" and then the letter.'
  again: 'End your reply with a line that has "Answer:" and then the letter of your final choice.'
  again_by_likelihood: What is your final answer?
zh:
  choose: 请选出最佳的一个选项。请在回复的最后一行写“答案：”，后接选项字母。
  again: 请在回复的最后一行写“答案：”，后接你最终选择的选项字母。
  again_by_likelihood: 你的最终答案是什么？
