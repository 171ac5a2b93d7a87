use std::sync::Arc;

use super::Script;
use crate::shapes;
use crate::validator_backwards::Backwards;
use banrye_engine::input::drawn::Draw;

#[test]
fn a_script_accepts_what_its_commands_say_and_nothing_else() {
    #[rustfmt::skip]
    let table: &[(&str, &[&str], &[&str])] = &[
        ("INT(-10^2, 10^30) NEWLINE # note", &["-100\n", "1000000000000000000000000000000\n"],
            &["-101\n", "1000000000000000000000000000001\n", "-0\n", "07\n", "+1\n", "1", "1\n\n", "1 \n"]),
        ("INT(0,9,n) SPACE INT(n*(n-1)/2, 7%4*n)", &["3 3", "3 9"], &["3 2", "3 10"]),
        ("FLOAT(-1, 2.5)", &["2.5", "-1", "25e-1"], &["2.51", ".5", "1.", "01.0", "1e"]),
        ("FLOATP(0, 99, 1, 2, x, FIXED) ASSERT(x != 1.5)", &["0.0", "98.25"], &["1", "1.50", "0.125", "1.0e1"]),
        ("FLOAT(0, 99, x, SCIENTIFIC)", &["1.5e1"], &["15"]),
        (r#"REGEX("ab|a", s) STRING("\n\101") ASSERT(STRLEN(s) == 2 && s > "aa")"#, &["ab\nA"], &["a\nA", "ab\nB"]),
        ("INT(0,3,n) REPI(i,n,STRING(\",\")) SPACE INT(i,9,x[i]) END IF(n>0) ASSERT(UNIQUE(x)) END",
            &["0", "3 5, 1, 2"], &["2 5, 5", "2 0, 0", "2 5 1"]),
        ("REPI(i,2) INT(0,9,x[i]) SPACE INT(0,9,y[i]) SPACE END ASSERT(UNIQUE(x,y) && !INARRAY(7,y))",
            &["1 2 1 3 "], &["1 2 1 2 ", "1 2 1 7 "]),
        ("SET(n=0, m=2) WHILE(!ISEOF) INT(0,9) NEWLINE SET(n=n+1) END ASSERT(n == 1 || n == m)", &["1\n2\n"], &["", "1\n2\n3\n"]),
        ("IF(MATCH(\"xy\")) REGEX(\".\") ELSE INT(0,9) END EOF", &["y", "4"], &["z"]),
        ("SET(a=1) UNSET(a) INT(0,a)", &[], &["0"]),
        ("INT(0,9,a) ASSERT(1/a >= 0)", &["2"], &["0"]),
        // Regular expressions, as the port reads them.
        (r#"REGEX("[\\/.]{3}")"#, &["\\./"], &["a./"]),
        (r#"REGEX("\d[\w]\.[\]\-a]\\\\")"#, &["\\d\\.-\\", "\\dw.]\\"], &["1a.-\\", "\\dw.\\\\"]),
        (r#"REGEX("[a&&b~~c-]{,2}^$}] #")"#, &["&~^$}] #", "^$}] #"], &["abc^$}] #", "a}] #"]),
        (r#"INT(1,9) REGEX(".*")"#, &["2\nab\ncd\n"], &[]),
        (r#"REGEX(".*") NEWLINE"#, &[], &["ab\n"]),
        (r#"REGEX("a|ab")"#, &["a"], &["ab"]),
        (r#"SET(r="[ab]+") REGEX(r) SET(r="c") REGEX(r)"#, &["abc"], &["aba"]),
        // Those that only the original reads.
        (r#"REGEX("[]()[]+")"#, &["([])"], &["(a)"]),
        (r#"REGEX("[^]a][]-_][a\\]")"#, &["b^\\"], &["]^a", "b-a"]),
        (r#"REGEX("^[[:digit:]x]+(a|ab)$")"#, &["1xab"], &[":a"]),
        (r#"REGEX("a+?b")"#, &["b", "aab"], &[]),
        // What a loop leaves in its counter.
        ("INT(-1,3,n) REPI(i,n) SPACE SET(i=9) END ASSERT(i == n)", &["-1", "0", "2  "], &["-1 "]),
        (r#"WHILEI(i,MATCH("a")) STRING("a") END ASSERT(i == 2)"#, &["aa"], &["a"]),
        // Decimals are exact.
        ("SET(s=0) REP(3,SPACE) FLOAT(0,1,p) SET(s=s+p) END ASSERT(s == 1)",
            &["0.7 0.2 0.1"], &["0.7 0.2 0.10000000000000000001"]),
        ("FLOAT(-1e400, 1/3.)", &["-1e400", "0.33333333333333333333", "1e-400"],
            &["0.33333333333333333334", "-0", "-0.0e1", "1e-01", "1e99999999999"]),
        ("FLOAT(0,9,x) ASSERT(x/2 == .5 && (x/10)^2 == 1e-2 && (-7)/2 == -3 && -7%2 == -1)", &["1"], &["1.1"]),
        ("INT(0,9,x[0]) SPACE FLOAT(0,9,x[1]) ASSERT(UNIQUE(x) && INARRAY(2,x))", &["1 2.0"], &["2 2.0"]),
        ("FLOAT(0,9,x) INT(0,x)", &[], &["11"]),
        ("FLOAT(0,9,x) SET(y[x]=1)", &[], &["1"]),
        ("SET(a[0]=1) ASSERT(INARRAY(1,a)) INT(0,9,a[0]) ASSERT(!INARRAY(1,a))", &["2"], &["1"]),
        ("INT(0,1,i) SET(a[0]=1, a[2]=1, b[i]=1, b[2]=1) ASSERT(!UNIQUE(a,b))", &["0"], &["1"]),
        ("INT(0,9,n) ASSERT(n == 1 || !n < 5 && n > 7)", &["1", "8"], &["2", "6"]),
    ];
    for (source, valid, invalid) in table {
        let script = Script::parse(source).expect(source);
        for input in *valid {
            assert_eq!(
                script.complaint(input.as_bytes()),
                None,
                "{source} {input:?}"
            );
        }
        for input in *invalid {
            assert!(
                script.complaint(input.as_bytes()).is_some(),
                "{source} {input:?}"
            );
        }
    }
}

#[test]
fn a_wrong_script_is_refused_with_its_place() {
    let error = |source: &str| Script::parse(source).err().unwrap();
    assert!(error("INT(1, 2)\nREP(3) SPACE").contains("2:13"));
    assert!(error("REGEX(\"(\")").contains("regular expression"));
    #[rustfmt::skip]
    let wrong = [
        "ASSERT(1)", "INT(0, 1 < 2)", "ASSERT(1 < 2 < 3)", "SET(a_b = 1)", "REP(2, IF(ISEOF) END) END",
        r#"STRING("\400")"#, r#"REGEX("(?i)a")"#, r#"REGEX("[b-a]")"#, r#"REGEX("a{}")"#, r#"REGEX("[]")"#,
    ];
    for source in wrong {
        assert!(error(source).contains("expected"), "{source}");
    }
    assert!(error(&format!("ASSERT({})", "(".repeat(9999))).contains("at most"));
    assert!(error(&"IF(1) ".repeat(9999)).contains("at most"));
}

#[test]
fn a_script_is_run_backwards_to_its_bounds() {
    #[rustfmt::skip]
    let table = [
        ("INT(1,300,n) NEWLINE REPI(i,n,SPACE) INT(1,n,p[i]) END NEWLINE ASSERT(UNIQUE(p))", "300\n300 299 "),
        ("INT(2,50,n) SPACE INT(0,99,m) NEWLINE REPI(i,m) INT(1,n,a[i]) SPACE INT(1,n,b[i]) NEWLINE
          ASSERT(a[i] != b[i]) END ASSERT(UNIQUE(a,b))", "50 99\n"),
        ("INT(1,99,n) NEWLINE REGEX(\"[a-c]+\",s) NEWLINE ASSERT(STRLEN(s) == n)", "99\nccc"),
        ("REGEX(\"(up|down)#?\") INT(1,10^25) NEWLINE", "10000000000000000000000000\n"),
        ("FLOATP(0.001,0.5,4,6) SPACE FLOAT(-9,1e12) NEWLINE", "0.5000 1000000000000\n"),
        ("FLOAT(0.1,1e400) SPACE FLOATP(0,0.1+0.2,1,1) NEWLINE", " 0.3\n"),
        ("SET(r=\"[][]{3}\") REPI(i,2) REGEX(r) END INT(i,i) NEWLINE", "]]]]]]2\n"),
        ("SET(n=0) WHILE(!ISEOF) INT(0,9) NEWLINE SET(n=n+1) END ASSERT(n <= 40)", &"9\n".repeat(40)),
    ];
    for (source, wanted) in table {
        let script = Arc::new(Script::parse(source).unwrap());
        let shared = Arc::clone(&script);
        let backwards =
            Backwards::new(Arc::new(move |input, _| Ok(shared.run(input))), "", &[]).unwrap();
        let requests = (0..6).flat_map(|turn| [shapes::request(1, turn), shapes::largest(1, turn)]);
        let texts =
            Vec::from_iter(requests.map(|it| backwards.draw(&it).unwrap().expect(source).text));
        assert!(
            texts.iter().all(|it| script.complaint(it).is_none()),
            "{source}"
        );
        assert!(
            texts
                .iter()
                .any(|it| str::from_utf8(it).unwrap().contains(wanted)),
            "{source}"
        );
    }
}
