#![no_main]

use banrye::problems::bowling::Bowling;

libfuzzer_sys::fuzz_target!(|data: &[u8]| banrye::fuzz::<Bowling>(data));
