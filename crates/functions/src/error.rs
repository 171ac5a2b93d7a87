//! Why a function cannot be called.

use banrye_engine::Error;

const TYPES: &str = "It passes numbers, booleans, characters, strings, nested lists of those, \
    ListNode and TreeNode. For anything else, write a program that reads its input";

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FunctionError {
    #[error("{file} has a syntax error from line {line} on, which hides its function")]
    Syntax { file: String, line: usize },
    #[error("{file} has no function {wanted}; name it as the site does")]
    NoEntry { file: String, wanted: String },
    #[error(
        "{file} has several functions that the judge might call ({names}); \
         save the statement beside it as README.md, or make the helpers private"
    )]
    SeveralEntries { file: String, names: String },
    #[error("banrye cannot call {function} in {file}, which takes or returns a {name}. {TYPES}")]
    ForeignType {
        file: String,
        function: String,
        name: String,
    },
    #[error(
        "nothing gives the type of `{0}`; annotate it, or save the statement with its examples \
         beside the solution as README.md"
    )]
    UnknownType(String),
    #[error(
        "the example `{example}` is no call of {function}: {why}. The judge builds its arguments \
         in a way of its own, so write a program that does the same"
    )]
    ForeignExample {
        example: String,
        function: String,
        why: String,
    },
    #[error(
        "{file} uses {name} from {package}, which banrye does not supply; define it in the file"
    )]
    Unsupplied {
        file: String,
        name: String,
        package: &'static str,
    },
    #[error("{place} is no call of {function}: {why}. Write it as `{form}`, or a value a line")]
    BadCall {
        place: String,
        function: String,
        why: String,
        form: String,
    },
    #[error(
        "cannot use the rule `{rule}`{why}. The parameters are {names}; write rules as in \
         `nums[1..9]: -5..5 sorted; s: [a-z]{{1..9}}`, or as the site does: `1 <= k <= nums.length`"
    )]
    BadRule {
        rule: String,
        why: String,
        names: String,
    },
    #[error("{0} does not apply to a solution that is a function")]
    NotForFunctions(&'static str),
}

impl From<FunctionError> for Error {
    fn from(error: FunctionError) -> Self {
        Self::cannot_run(error)
    }
}
