summary: The even square root and 1, or 0 and 0 if there is none
inputs:
  a: [x]
outputs:
  r: [z]
  ok: bit
ops:
  z: sqrt(x)
  ok: equal(z^2, x)
