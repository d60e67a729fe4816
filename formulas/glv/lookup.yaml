summary: Row i of a table of 16 affine divisors, negated if the bit is 1, by a scan of every row
source: Bos, Costello, Hisil and Lauter, Fast Cryptography in Genus 2, Eurocrypt 2013
inputs:
  T: {rows: 16, columns: [u1, u0, v1, v0]}
  i: index
  negate: bit
outputs:
  R: [U1, U0, V1, V0]
ops:
  U1, U0, w1, w0: lookup(i, T)
  V1: select(negate, -w1, w1)
  V0: select(negate, -w0, w0)
