//! A problem that is nothing but files named on the command line.

use std::path::Path;

use super::description::{Description, Format, Policy, testlib_around};
use banrye_engine::judge::compare::Comparison;

const POLICY: Policy = Policy {
    comparison: Comparison::Tokens,
    trims_for_checker: false,
    caches_outputs: false,
    trusts_own_inputs: false,
    trusts_spacing_of_validator: true,
    requires_references: true,
    trusts_stored_answers: false,
    validators_say_42: false,
};

/// The problem is named after `home`, and `testlib.h` is looked for around its `helpers`.
pub fn read<'a>(home: &Path, mut helpers: impl Iterator<Item = &'a Path>) -> Description {
    Description {
        testlib_folder: helpers
            .find_map(|helper| testlib_around(std::path::absolute(helper).ok()?.parent()?)),
        ..Description::new(Format::Loose, POLICY, home.display().to_string(), home)
    }
}
