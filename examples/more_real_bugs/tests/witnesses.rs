//! Every bug is within its generator's range. These inputs are kept out of the source that `Diff` reads.

use more_real_bugs::*;

#[test]
fn every_bug_shows() {
    let shown = [
        HALF.shows_on(&2049.0),
        TO_FLOAT.shows_on(&((1 << 120) + (1 << 67) + 1)),
        SIGNED_BYTES.shows_on(&0x8000),
        RATIO.shows_on(&5e-324),
        SUBNETS.shows_on(&(0, u32::MAX - 1)),
        IPV6.shows_on(&"1:2:3:4::5:6:7:8".into()),
        LCS.shows_on(&(vec![0], vec![0, 0])),
        IS_INTEGER.shows_on(&(1_000_000_000, 10)),
        GRAPHEMES.shows_on(&"\u{1f469}\u{200d}\u{1f52c}".into()),
        RFC3339.shows_on(&"1970-01-01T00:00:00ZZ".into()),
    ];
    assert_eq!(shown, [true; 10]);
}
