#![no_main]

use banrye::problems::decode::Decode;

libfuzzer_sys::fuzz_target!(|data: &[u8]| banrye::fuzz::<Decode>(data));
