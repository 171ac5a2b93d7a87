//! `stress`, on loose files.

use crate::common::{Desk, has};
use crate::folders::{VALIDATOR, WRONG_FROM_37, c_printing, generator};

const STRESS: &str = "stress mine.c --reference slow.c --generator gen.c --seed 1 --cases 200";

#[test]
fn only_a_validator_allows_edits() {
    if has("gcc") {
        let desk = Desk::new();
        desk.write("mine.c", c_printing(WRONG_FROM_37))
            .write("slow.c", c_printing("2 * n"));
        desk.write("gen.c", generator("seed % 20 * 50 + 50"))
            .write("valid.c", VALIDATOR);
        desk.run(STRESS).ends(
            1,
            &[
                "input     50\n",
                "shortest failure among 200 cases",
                "--validator",
            ],
        );
        desk.run(&format!("{STRESS} --validator valid.c"))
            .ends(1, &["input     37\n"]);
    }
}

#[test]
fn a_tolerance_or_a_checker_accepts_other_answers() {
    if has("gcc") && has("python3") {
        let desk = Desk::new();
        let printing = |format| c_printing("n / 3.0").replace("\"%d\\n\"", format);
        desk.write("mine.c", printing("\"%.5f\""))
            .write("slow.c", printing("\"%.9f\""))
            .write("gen.c", generator("seed % 9"));
        desk.run(STRESS).ends(4, &["--tolerance 1e-4"]);
        desk.run(&format!("{STRESS} --tolerance 1e-4")).ends(0, &[]);
        desk.run(&format!("{STRESS} --tolerance 1e-7")).ends(1, &[]);

        let with_checker = STRESS.replace("200", "5") + " --checker check.py";
        let checker = "import sys\ngot, right = (float(open(name).read()) for name in sys.argv[2:])\nsys.exit(abs(got - right) > 1e-4)";
        desk.write("check.py", checker)
            .run(&with_checker)
            .ends(0, &[]);
        desk.write("check.py", "1 / 0")
            .run(&with_checker)
            .ends(3, &["check.py fails"]);
    }
}
