summary: P plus or minus row i of a table of 16 affine divisors, in Jacobian coordinates
inputs:
  P: [A1, A0, B1, B0, Za, Wa, WWa]
  T: {rows: 16, columns: [u1, u0, v1, v0]}
  i: index
  negate: bit
outputs:
  S: [U1, U0, V1, V0, Z, W, WW]
uses: {negate_if: divisor/negate-if, add: genus2/jac-madd}
fails: as jac-madd does
ops:
  U1, U0, V1, V0, Z, W, WW: add(P, negate_if(lookup(i, T), negate))
