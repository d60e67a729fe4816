summary: An integer, reduced modulo p, as an element
inputs:
  a: {plain: [x]}
outputs:
  r: [z]
ops:
  z: x
