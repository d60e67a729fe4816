summary: The Hadamard transform of four coordinates
inputs:
  P: [x, y, z, t]
outputs:
  R: [X, Y, Z, T]
ops:
  s1: x + y
  d1: x - y
  s2: z + t
  d2: z - t
  X: s1 + s2
  Y: s1 - s2
  Z: d1 + d2
  T: d1 - d2
