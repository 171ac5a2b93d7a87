//! Every NaN, and answers that are nearly equal.

use banrye::Ulps;

use super::*;

/// The least input on which `fails` holds, which a saved finding must give again.
fn least<T: banrye::Float + std::fmt::Debug + 'static>(fails: fn(&T) -> bool) -> (T, String) {
    let folder = tempfile::tempdir().unwrap();
    let diff = |cases| {
        let diff = Diff::new("nan", |c| c.any_float()).oracle(|_| false);
        let diff = diff.solver("fails", fails).seed(1).cases(cases);
        diff.findings_in(folder.path())
    };
    panic_of(|| diff(CASES).assert());
    let replayed = panic_of(|| diff(1).assert());
    assert_says(&replayed, &["a saved finding"]);
    (diff(CASES).find().unwrap().input, replayed)
}

#[test]
fn a_nan_keeps_its_sign_and_payload_when_it_is_shrunk_saved_and_replayed() {
    let (negative, report) = least(|x: &f32| x.is_nan() && x.is_sign_negative());
    assert_eq!(negative.to_bits(), 0xffc0_0000);
    assert_says(&report, &["0xffc00000"]);
    let lost_in_bf16 = |x: &f32| x.is_nan() && !f32::from_bits(x.to_bits() >> 16 << 16).is_nan();
    assert_eq!(least(lost_in_bf16).0.to_bits(), 0x7f80_0001);
    let (odd, report) = least(|x: &f64| x.is_nan() && x.to_bits() % 2 == 1);
    assert_eq!(odd.to_bits(), 0x7ff8_0000_0000_0001);
    assert_says(&report, &["0x7ff8000000000001"]);
    let (usual, report) = least(|x: &f32| x.is_nan());
    assert_eq!(usual.to_bits(), 0x7fc0_0000);
    assert!(!report.contains("bits"), "{report}");
}

#[test]
fn a_fuzzer_can_spell_any_nan() {
    let nan: f32 = banrye::Choices::from_bytes(&[3, 0xff, 0x80, 0, 5]).any_float();
    assert_eq!(nan.to_bits(), 0xff80_0005);
}

#[test]
fn ulps_count_the_floats_between_two_answers() {
    let tiny = f32::from_bits(1);
    for (a, b, ulps) in [
        (1.0, 1f32.next_down().next_down(), Some(2)),
        (0.0, -0.0, Some(0)),
        (tiny, -tiny, Some(2)),
        (f32::NAN, -f32::NAN, Some(0)),
        (f32::NAN, 1.0, None),
        (f32::INFINITY, f32::MAX, None),
        (f32::INFINITY, f32::INFINITY, Some(0)),
    ] {
        assert_eq!((a.ulps_from(&b), b.ulps_from(&a)), (ulps, ulps), "{a} {b}");
    }
    assert_eq!(f64::MAX.ulps_from(&f64::MIN), Some(2 * f64::MAX.to_bits()));
    assert_eq!((0.0, [tiny]).ulps_from(&(0f64, [-tiny])), Some(2));
    assert_eq!(vec![tiny].ulps_from(&vec![tiny, tiny]), None);
    assert_eq!(Some(tiny).ulps_from(&None), None);
}

#[test]
fn a_solver_may_be_so_many_ulps_off_and_no_more() {
    let diff = |ulps| {
        Diff::new("copy", |c| c.vec(0..9, |c| c.float(-9.0..9.0f32)))
            .oracle(<[f32]>::to_vec)
            .solver("up", |list| {
                list.iter().map(|x| x.next_up().next_up()).collect()
            })
            .within_ulps(ulps)
            .seed(1)
            .cases(500)
    };
    diff(2).assert();
    assert_eq!(diff(1).find().unwrap().input, [0.0]);
}
