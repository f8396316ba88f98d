//! A tree on one line. Each command stands in `( )`, quoted text in `' '`, arithmetic in `$[ ]`, an assignment
//! has `:=`, a doubled operator `!`, and an invalid part is `⊥`.

use crate::syntax::bash::ast::*;

pub fn outline(list: &List) -> String {
    join(&list.statements, "; ", |statement| {
        let rest =
            join(&statement.rest, "", |(connector, next)| format!(" {connector:?} {}", pipeline(next)));
        format!("{}{rest}{}", pipeline(&statement.first), flag(statement.background, " &"))
    })
}

fn join<T>(items: impl IntoIterator<Item = T>, separator: &str, show: impl Fn(T) -> String) -> String {
    items.into_iter().map(show).collect::<Vec<_>>().join(separator)
}

fn flag(set: bool, text: &str) -> &str {
    if set { text } else { "" }
}

fn pipeline(pipeline: &Pipeline) -> String {
    format!("{}{}", flag(pipeline.negated, "! "), join(&pipeline.commands, " | ", command))
}

fn command(command: &Command) -> String {
    let redirects = join(&command.redirects, "", |redirect| {
        let descriptor = join(&redirect.descriptor, "", |descriptor| match descriptor {
            Descriptor::Number(number) => number.to_string(),
            Descriptor::Variable(name) => format!("{{{name}}}"),
        });
        format!(" {descriptor}{:?}:{}", redirect.operator, word(&redirect.target))
    });
    format!("({}{redirects})", kind(&command.kind))
}

fn kind(kind: &CommandKind) -> String {
    let branch = |branch: &Branch| format!("{} => {}", outline(&branch.condition), outline(&branch.body));
    let word_loop = |name, words: &Option<Vec<Word>>, body| {
        format!(
            "{name}{} => {}",
            join(words, "", |words| format!(" [{}]", join(words, " ", word))),
            outline(body)
        )
    };
    match kind {
        CommandKind::Simple(simple) => {
            let arguments = simple.arguments.iter().map(|argument| match argument {
                Argument::Word(argument) => word(argument),
                Argument::Assignment(argument) => assignment(argument),
            });
            join(simple.assignments.iter().map(assignment).chain(arguments), " ", |text| text)
        }
        CommandKind::Group(list) => format!("Group {}", outline(list)),
        CommandKind::Subshell(list) => format!("Subshell {}", outline(list)),
        CommandKind::If { branches, otherwise } => {
            format!(
                "If {}",
                join(branches.iter().map(branch).chain(otherwise.iter().map(outline)), ", ", |s| s)
            )
        }
        CommandKind::While { until: true, branch: only } => format!("Until {}", branch(only)),
        CommandKind::While { until: false, branch: only } => format!("While {}", branch(only)),
        CommandKind::For { name, words, body } => format!("For {}", word_loop(name, words, body)),
        CommandKind::Select { name, words, body } => format!("Select {}", word_loop(name, words, body)),
        CommandKind::ArithmeticFor { init, condition, step, body } => {
            format!("For {} => {}", join([init, condition, step], ";", word), outline(body))
        }
        CommandKind::Case { subject, arms } => {
            let arm = |arm: &CaseArm| {
                format!(" [{} => {} {:?}]", join(&arm.patterns, "|", word), outline(&arm.body), arm.end)
            };
            format!("Case {}{}", word(subject), join(arms, "", arm))
        }
        CommandKind::Arithmetic(expression) => format!("Arithmetic {}", word(expression)),
        CommandKind::Test(condition) => format!("Test {}", test(condition)),
        CommandKind::Function { name, body } => format!("Function {name} {}", command(body)),
        CommandKind::Zsh(compound) => format!("{compound:?}"),
        CommandKind::Coproc(body) => format!("Coproc {}", command(body)),
    }
}

fn assignment(assignment: &Assignment) -> String {
    let value = match &assignment.value {
        Assigned::Scalar(value) => word(value),
        Assigned::Array(elements) => {
            let element = |element: &Element| {
                join(&element.key, "", |key| format!("[{}]:=", word(key))) + &word(&element.value)
            };
            format!("({})", join(elements, " ", element))
        }
    };
    let index = join(&assignment.index, "", |index| format!("[{}]", word(index)));
    format!("{}{index}{}:={value}", assignment.name, flag(assignment.append, "+"))
}

fn test(condition: &Test) -> String {
    match &condition.kind {
        TestKind::Word(only) => word(only),
        TestKind::Unary { operator, operand } => format!("{operator} {}", word(operand)),
        TestKind::Binary { left, operator, right } => format!("{} {operator} {}", word(left), word(right)),
        TestKind::Not(inner) => format!("Not({})", test(inner)),
        TestKind::All(tests) => format!("All({})", join(tests, ", ", test)),
        TestKind::Any(tests) => format!("Any({})", join(tests, ", ", test)),
    }
}

fn word(word: &Word) -> String {
    join(&word.parts, "", part)
}

fn part(Part { kind, .. }: &Part) -> String {
    match kind {
        PartKind::Bare(text) => text.clone(),
        PartKind::Quoted(text) => format!("'{text}'"),
        PartKind::AnsiC(text) => format!("$'{text}'"),
        PartKind::DoubleQuoted(parts) => format!("\"{}\"", join(parts, "", part)),
        PartKind::Parameter(parameter) => {
            let index = join(&parameter.index, "", |index| match index {
                Index::Each => "[@]".into(),
                Index::Joined => "[*]".into(),
                Index::One(index) => format!("[{}]", word(index)),
            });
            let operation = join(&parameter.operation, "", |applied| format!(" {}", operation(applied)));
            format!("${{{}{}{index}{operation}}}", flag(parameter.indirect, "!"), parameter.name)
        }
        PartKind::Command(list) => format!("$({})", outline(list)),
        PartKind::Arithmetic(expression) => format!("$[{}]", word(expression)),
        PartKind::ProcessOutput(list) => format!("<({})", outline(list)),
        PartKind::ProcessInput(list) => format!(">({})", outline(list)),
        PartKind::Zsh(expansion) => format!("{expansion:?}"),
        PartKind::Invalid => "⊥".into(),
    }
}

fn operation(operation: &Operation) -> String {
    match operation {
        Operation::Fallback { kind, colon, word: value } => {
            format!("{kind:?}{} {}", flag(*colon, ":"), word(value))
        }
        Operation::Trim { end, longest, pattern } => {
            format!("{end:?}{} {}", flag(*longest, "!"), word(pattern))
        }
        Operation::Case { to, all, pattern } => format!("{to:?}{} {}", flag(*all, "!"), word(pattern)),
        Operation::Replace { which, pattern, replacement } => {
            format!("{which:?} {} {}", word(pattern), word(replacement))
        }
        Operation::Slice { offset, length } => {
            format!("Slice {}", join([offset].into_iter().chain(length), " ", word))
        }
        other => format!("{other:?}"),
    }
}
