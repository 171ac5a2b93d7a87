//! Adds floats in four lanes, which rounds otherwise than adding them in order.

pub fn in_order(numbers: &[f64]) -> f64 {
    numbers.iter().sum()
}

pub fn in_lanes(numbers: &[f64]) -> f64 {
    let (blocks, rest) = numbers.as_chunks::<4>();
    let add = |lanes: [f64; 4], block: &[f64; 4]| std::array::from_fn(|at| lanes[at] + block[at]);
    let lanes = blocks.iter().fold([0.0; 4], add);
    in_order(&lanes) + in_order(rest)
}

#[cfg(feature = "banrye")]
pub fn diff() -> banrye::Diff<Vec<f64>, f64> {
    banrye::Diff::new("sum", |c| c.vec(0..=200, |c| c.float(-1e3..=1e3)))
        .oracle(in_order)
        .solver("lanes", in_lanes)
        .same_if(|_, expected, got| (expected - got).abs() < 1e-6)
}

#[test]
fn agrees() {
    diff().assert();
}
