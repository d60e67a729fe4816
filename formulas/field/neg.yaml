summary: Field negation
inputs:
  a: [x]
outputs:
  r: [z]
ops:
  z: -x
