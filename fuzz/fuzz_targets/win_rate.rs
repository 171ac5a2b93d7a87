#![no_main]

use banrye::problems::win_rate::WinRate;

libfuzzer_sys::fuzz_target!(|data: &[u8]| banrye::fuzz::<WinRate>(data));
