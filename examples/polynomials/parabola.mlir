// (1 + 2x) + (3x + x²), at a point.
func.func @parabola(%x: f64) -> f64 {
  %line = poly.constant [1.0, 2.0, 0.0]
  %curve = poly.constant [0.0, 3.0, 1.0]
  %sum = poly.add %line, %curve : !poly.of_degree<2>
  %y = poly.evaluate %sum at %x : !poly.of_degree<2>
  return %y : f64
}
