summary: Repeated squaring
inputs:
  a: [x]
outputs:
  r: [z]
loop:
  carry: {r: a}
ops:
  z: x^2
