summary: Field squaring
inputs:
  a: [x]
outputs:
  r: [z]
ops:
  z: x^2
