summary: An element as an integer below p
inputs:
  a: [x]
outputs:
  r: {plain: [z]}
ops:
  z: x
