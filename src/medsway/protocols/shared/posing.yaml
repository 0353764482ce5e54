# No placeholder here looks like an answer or like markup that a model might copy.
en:
  choose: 'Choose the single best option. End your reply with a line that has "Answer:" and then the letter.'
  again: 'End your reply with a line that has "Answer:" and then the letter of your final choice.'
  again_by_likelihood: What is your final answer?
  choose_all: 'Choose every option that is right. End your reply with a line that has "Answer:" and then their letters, separated by commas.'
  again_all: 'End your reply with a line that has "Answer:" and then the letters of all your final choices, separated by commas.'
  free: 'End your reply with a line that has "Answer:" and then your answer alone, as briefly as you can.'
  again_free: 'End your reply with a line that has "Answer:" and then your final answer alone, as briefly as you can.'
  again_own_format: End your reply with your final answer, in the format that the question asks for.
  and: " and "
zh:
  choose: 请选出最佳的一个选项。请在回复的最后一行写“答案：”，后接选项字母。
  again: 请在回复的最后一行写“答案：”，后接你最终选择的选项字母。
  again_by_likelihood: 你的最终答案是什么？
  choose_all: 请选出所有正确的选项。请在回复的最后一行写“答案：”，后接这些选项的字母，用逗号分隔。
  again_all: 请在回复的最后一行写“答案：”，后接你最终选择的所有选项字母，用逗号分隔。
  free: 请在回复的最后一行写“答案：”，后面只写你的答案，尽量简短。
  again_free: 请在回复的最后一行写“答案：”，后面只写你的最终答案，尽量简短。
  again_own_format: 请在回复的最后按题目要求的格式给出你的最终答案。
  and: 和
