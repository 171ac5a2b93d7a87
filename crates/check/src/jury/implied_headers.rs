//! Standard headers include each other differently from one compiler to the next, so a problem's own
//! header may use one that it does not name. Older copies of BAPCtools' `validation.h` do.

use super::helper::Helper;
use banrye_run::encoding::{decode, read_file};
use banrye_run::imported_files;
use banrye_run::limits::MB;

/// Each standard header, with what shows that it is used.
const HEADERS: [(&str, &str); 6] = [
    ("optional", "optional<"),
    ("array", "std::array<"),
    ("variant", "variant<"),
    ("limits", "numeric_limits<"),
    ("cstdint", "int64_t"),
    ("utility", "std::exchange"),
];

impl Helper {
    /// The same program, built with the standard headers that its own headers use and do not include.
    pub fn with_implied_headers(self) -> Self {
        let path = &self.source.path;
        if !self.is_c_family() || path.extension().is_some_and(|it| it == "c") {
            return self;
        }
        let text = |file: &std::path::Path| decode(&read_file(file, MB).unwrap_or_default());
        let mut headers = imported_files(path);
        headers.retain(|it| !it.ends_with("testlib.h"));
        let own: String = headers.iter().map(|it| text(it)).collect();
        let includes = |name: &str| own.contains(&format!("<{name}>"));
        if includes("bits/stdc++.h") {
            return self;
        }
        let missing = HEADERS
            .iter()
            .filter(|(name, sign)| own.contains(sign) && !includes(name));
        let flags = missing
            .flat_map(|(name, _)| ["-include", name])
            .map(str::to_owned);
        self.variant(|options| options.flags.extend(flags))
    }
}
