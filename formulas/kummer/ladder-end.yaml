summary: The ladder's result in ordinary coordinates, which is Q if the bit is 1, else P
inputs:
  P: [x1, y1, z1, t1]
  Q: [x2, y2, z2, t2]
  flip: bit
outputs:
  R: [X, Y, Z, T]
uses: {H: kummer/hadamard}
ops:
  X, Y, Z, T: H(select(flip, Q, P))
