//! Rewrites the sentences that say what a formula would, in three languages.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::pattern::pattern;

/// A name with its indexes, and a number with its unit.
const NAME: &str = r"[A-Za-z_]\w*(?:\[[\w*]\])*";
const BOUND: &str = r"(-?[\w,.^()*+\- ]*?[\w)]) ?(?:명|개|회|편|자|글자|초|분|원|kg|cm|m)?";
const SUBJECT: &str = r"([\w\[\]*., ]+?)(?:[은는]| ?:) +";
const KOREAN_KIND: &str =
    r"(?:인|의)? ?(?:자연수|양의 정수|정수|수|문자열|(?:1차원 )?(?:정수 )?배열)? ?(?:입니다|이다)?";

/// In order. Each sees what the earlier ones made.
const REWRITES: &[(&str, &str)] = &[
    (r"\\le(q)?\b", "<="),
    (r"\\times\b", "*"),
    (r"\^\{([^}]*)\}|\^(-?\d+)\^", "^($1$2)"),
    (
        r"(?i)^(it is|it's) guaranteed that |^(the )?(input|test cases?) (is|are) generated such that |^(题目数据)?保证",
        "",
    ),
    (
        r"(?i)^(?:the )?(?:total )?number of (?:the )?nodes (?:in|of) (?:the )?(root\d?|subRoot|head\d?|l(?:ist)?\d)(?: tree)? (is|will)",
        "$1.length $2",
    ),
    (
        r"(?i)^(?:the )?(?:total )?number of (?:the )?nodes?(?: (?:in|of) (?:the |each |both )?(?:given |binary |linked )*(?:tree|list)s?)?",
        "Node.length",
    ),
    (
        r"^(?:给定|给出的?)?(?:二叉树|树|链表|列表)?[中的内]*(?:的)?[节结]点的?(?:数目|个数|数量|总数|数)的?(?:范围)?",
        "Node.length ",
    ),
    (r"(?i)^(?:the )?length of (NAME)", "$1.length"),
    (
        r"(?i)^(?:the )?sum of (?:all )?(NAME(?:\.length)?)",
        "sum($1)",
    ),
    (r"(?i)\b(?:tree|list)?node\.val", "Node.val"),
    (
        r"(?i)^(?:the value of each node(?: in the (?:tree|list))?|each node's value) (is|will)",
        "Node.val $1",
    ),
    (
        r"^(\S+) (?:is|will be|are) (?:an integer )?(?:in |within |between )?(?:the )?(?:inclusive )?(?:range )?(?:of )?\[([^,]+), ?([^,]+)\]$",
        "$2 <= $1 <= $3",
    ),
    (
        r"^(\S+) (?:is|will be) between (.+) and (.+?)(?: \(?inclusive\)?)?$",
        "$2 <= $1 <= $3",
    ),
    (
        r"^(\S+) *(?:在|是|为|范围| )+\[([^,\]]+), ?([^,]+)\] *(?:范围)?(?:内|之间|之内)?$",
        "$2 <= $1 <= $3",
    ),
    (
        r"^(\S+) (?:is at most|(?:does|will) not exceed|is (?:less|smaller) than or equal(?: to)?) ",
        "$1 <= ",
    ),
    (
        r"^(\S+) *(?:is (?:an )?even(?: number| integer)?|是偶数|为偶数)$",
        "$1 % 2 == 0",
    ),
    (
        r"^(\S+) *(?:is (?:an )?odd(?: number| integer)?|是奇数|为奇数)$",
        "$1 % 2 == 1",
    ),
    (r"^(\w+) has an even length$", "$1.length % 2 == 0"),
    (
        r"^(.+ <= .+?),? for (?:each|all|every) (?:valid )?(?:\w+\[[a-z]\]|[a-z]|0 <= [a-z] < \w+(?:\.length)?)$",
        "$1",
    ),
    (
        r"^(\S+) is (?:divisible by|a multiple of) (\w+)$",
        "$1 % $2 == 0",
    ),
    (r"^(\S+\.length) *(?:is|为|是) *(\w+)$", "$1 == $2"),
    (r"(\w) ([의은는와과]) ", "$1$2 "),
    (r"(\d)'(\d{3})", "$1,$2"),
    (
        r"^모든 |^[가-힣 ]*(?:문자열|배열|정수|자연수|숫자|개수|길이|합) (NAME(?:[은는의와과]| ?:))",
        "$1",
    ),
    (
        r"^(NAME)(?: 배열)?의? (?:각 |모든 )?원소의 길이는 (?:모두 )?(?:같습니다|동일합니다)$",
        "$1[i].length == $1[j].length",
    ),
    (
        r"(NAME)(?: 배열)?의? (?:각 |모든 )?원소(?:들)?의? 길이",
        "$1[i].length",
    ),
    (r"(NAME)(?: 배열)?의? (?:각 |모든 )?원소의 합", "sum($1)"),
    (
        r"(NAME)(?: 배열)?의? (?:길이|크기|원소의? (?:개수|수))",
        "$1.length",
    ),
    (
        r"(NAME)(?: 배열)?의? (?:각 |모든 )?(?:원소의 )?원소(?:들)?(?:의 (?:값|크기))?",
        "$1[*]",
    ),
    (r"^(NAME)[은는] 길이가? ", "$1.length는 "),
    (
        r"^(NAME)[와과] (NAME)[은는] (?:각각 )?(-?\d)",
        "$1, $2는 $3",
    ),
    (
        r"^SUBJECT(?:길이 )?BOUND ?이상(?:,|이고|이며)? ?(?:길이 )?BOUND ?이하KOREAN_KIND$",
        "$2 <= $1 <= $3",
    ),
    (
        r"^SUBJECTBOUND ?이하(?:인|의) ?자연수 ?(?:입니다)?$",
        "1 <= $1 <= $2",
    ),
    (r"^SUBJECTBOUND ?이하입니다$", "$1 <= $2"),
    (r"^SUBJECT자연수입니다$", "1 <= $1"),
    (r"^SUBJECT(\d+)입니다$", "$1 == $2"),
    (r"^SUBJECT(\w+)의 배수입니다$", "$1 % $2 == 0"),
];

/// A sentence without its marks, as a formula if it says one.
pub fn as_formula(sentence: &str) -> String {
    static COMPILED: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
        let compile = |&(from, to): &(&str, _)| {
            let from = from
                .replace("NAME", NAME)
                .replace("SUBJECT", SUBJECT)
                .replace("BOUND", BOUND)
                .replace("KOREAN_KIND", KOREAN_KIND);
            (
                Regex::new(&from).expect("a pattern of our own is valid"),
                to,
            )
        };
        REWRITES.iter().map(compile).collect()
    });
    let bare = sentence.replace(['`', '$'], "");
    let bare =
        pattern!(r"\s+").replace_all(bare.trim().trim_end_matches(['.', '。', ',', ';']), " ");
    (COMPILED.iter()).fold(bare.trim().to_owned(), |text, (from, to)| {
        from.replace_all(&text, *to).into_owned()
    })
}

pub fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let ends = pattern!(r"[.!?]\s+|[。\n]").find_iter(text);
    let ends = ends.filter(|it| {
        !["i.e", "e.g"]
            .iter()
            .any(|word| text[..it.start()].ends_with(word))
    });
    let mut start = 0;
    let cuts = ends
        .map(|it| (it.start(), it.end()))
        .chain([(text.len(), text.len())]);
    let pieces = cuts.map(move |(end, next)| text[std::mem::replace(&mut start, next)..end].trim());
    pieces.filter(|it| !it.is_empty())
}

/// Whether a sentence is of the result or of the rules of play, or only allows something.
pub fn forbids_nothing(plain: &str) -> bool {
    let english = pattern!(
        r"(?i)^answers? .*\bwithin 10.* accepted|^answers? will be accepted .*within 10|^at least one call will be made to [\w, ]+$|^[\w ]+ (may|can) (contain|have) (duplicate|repeated|multiple) \w+( between two \w+)?$|assume .*(an infinite|play\w* optimally)|(under|for) the given constraints|can be (shown|proved|proven)"
    );
    let korean = pattern!(
        r"(return|리턴|반환).*(하세요|주세요|합니다|됩니다)$|대문자와 소문자를 구분합니다$|^공백도 하나의 문자로 취급합니다$"
    );
    english.is_match(plain) || (korean.is_match(plain) && !plain.contains("주어"))
}
