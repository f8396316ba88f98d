//! The libraries that read a program's own arguments: Python's `argparse` and Node's `util.parseArgs`.

use std::collections::VecDeque;
use std::rc::Rc;

use super::Interpreter;
use super::calls::Arguments;
use super::value::{Atom, Fields, Object, Value, exact, number};
use crate::syntax::inline::ast::Jump;
use crate::world::text::Text;

#[derive(Clone, Default)]
pub struct Parser {
    parameters: Vec<Parameter>,
    defaults: Fields,
    /// Each subcommand's name, and its parser.
    commands: Vec<(Rc<str>, Atom)>,
    /// The field that gets the subcommand's name.
    command_field: Option<Rc<str>>,
    /// Something was added that is not followed, so what it makes of a command line is not known.
    is_unknown: bool,
}

#[derive(Clone)]
struct Parameter {
    /// Empty for one that is known by its position.
    flags: Vec<Rc<str>>,
    field: Rc<str>,
    /// The fewest and the most words that it takes.
    count: (usize, usize),
    /// Its words make a list, even if there is only one.
    is_list: bool,
    /// Each use adds to a list.
    appends: bool,
    /// Its value when it takes no word.
    constant: Value,
    default: Value,
    convert: Option<Value>,
}

impl Parameter {
    fn new(flags: Vec<Rc<str>>, field: Rc<str>, takes_word: bool, default: Value) -> Self {
        let count = (takes_word.into(), takes_word.into());
        Self {
            flags,
            field,
            count,
            is_list: false,
            appends: false,
            constant: Atom::Bool(true).into(),
            default,
            convert: None,
        }
    }
}

fn is_option(word: &str) -> bool {
    word.strip_prefix('-').is_some_and(|rest| rest.starts_with(|c: char| !c.is_ascii_digit()))
}

fn set(fields: &mut Fields, name: &Rc<str>, value: Value) {
    fields.retain(|(key, _)| key.as_ref() != Some(name));
    fields.push((Some(Rc::clone(name)), value));
}

impl<'a> Interpreter<'a> {
    pub(super) fn new_parser(&mut self, arguments: &Arguments) -> Atom {
        let mut parser = Parser::default();
        for parent in arguments.keyword("parents").map(|parents| self.elements(parents)).unwrap_or_default() {
            match parent.only().and_then(|parent| self.parser(parent)) {
                Some(parent) if !parent.is_unknown => parser.parameters.extend_from_slice(&parent.parameters),
                _ => parser.is_unknown = true,
            }
        }
        parser.is_unknown |=
            ["prefix_chars", "argument_default"].iter().any(|name| arguments.keyword(name).is_some());
        self.process.analysis.spend(parser.parameters.len());
        self.heap.object(Object::Parser(parser))
    }

    fn parser(&mut self, atom: &Atom) -> Option<&mut Parser> {
        if let Object::Parser(parser) = self.heap.as_object_mut(atom)? { Some(parser) } else { None }
    }

    pub(super) fn parser_method(
        &mut self,
        parser: &Atom,
        name: &str,
        arguments: &Arguments<'a>,
    ) -> Option<Value> {
        self.consequences += 1;
        match name {
            "add_argument" => match self.parameter(arguments) {
                Some(parameter) => self.parser(parser)?.parameters.push(parameter),
                None => self.parser(parser)?.is_unknown = true,
            },
            "add_argument_group" | "add_mutually_exclusive_group" => {}
            "add_subparsers" => {
                self.parser(parser)?.command_field = arguments.keyword("dest").and_then(exact).map(Rc::from)
            }
            "add_parser" => {
                let command = self.new_parser(arguments);
                let aliases =
                    arguments.keyword("aliases").map(|aliases| self.elements(aliases)).unwrap_or_default();
                for name in aliases.iter().chain([&arguments.first()]).filter_map(exact) {
                    self.parser(parser)?.commands.push((name.into(), command.clone()));
                }
                return Some(command.into());
            }
            "set_defaults" => {
                let defaults =
                    arguments.keywords.iter().map(|(name, value)| (Some(Rc::from(*name)), value.clone()));
                self.parser(parser)?.defaults.extend(defaults);
            }
            "error" | "exit" => self.flow.jump = Some(Jump::Exit),
            "parse_args" => return Some(self.parse_args(parser, arguments)),
            "parse_known_args" => {
                let parsed = self.parse_args(parser, arguments);
                return Some(self.list(vec![parsed, Atom::Unknown.into()]));
            }
            _ => return None,
        }
        Some(parser.clone().into())
    }

    /// What `add_argument` is given. `None` if that is not all known.
    fn parameter(&mut self, arguments: &Arguments) -> Option<Parameter> {
        let names: Vec<Rc<str>> =
            arguments.positional.iter().map(|name| exact(name).map(Rc::from)).collect::<Option<_>>()?;
        let own_name =
            names.iter().find(|name| name.starts_with("--")).or(names.first()).filter(|_| !arguments.open)?;
        let field = match arguments.keyword("dest") {
            Some(field) => exact(field)?.into(),
            None if is_option(own_name) => own_name.trim_start_matches('-').replace('-', "_").into(),
            None => Rc::clone(own_name),
        };
        let action = match arguments.keyword("action").map(Value::only) {
            None => "store",
            Some(Some(Atom::Library(name))) => name.strip_prefix("argparse.")?,
            Some(action) => action?.exact_text()?,
        };
        let given = |name: &str, otherwise: Atom| {
            arguments.keyword(name).cloned().unwrap_or_else(|| otherwise.into())
        };
        let (constant, default) = match action {
            "store" | "append" | "store_const" => (given("const", Atom::Nothing), Atom::Nothing),
            "store_true" => (Atom::Bool(true).into(), Atom::Bool(false)),
            "store_false" => (Atom::Bool(false).into(), Atom::Bool(true)),
            "BooleanOptionalAction" => (Atom::Bool(true).into(), Atom::Nothing),
            "count" | "version" | "help" => (Atom::Unknown.into(), Atom::Nothing),
            _ => return None,
        };
        let flags = names.iter().filter(|name| is_option(name)).cloned().collect();
        let plain =
            Parameter::new(flags, field, matches!(action, "store" | "append"), given("default", default));
        let (count, is_list) = match arguments.keyword("nargs") {
            None => (plain.count, false),
            Some(count) => {
                match (exact(count), number(count).and_then(|count| usize::try_from(count).ok())) {
                    (Some("?"), _) => ((0, 1), false),
                    (Some("*"), _) => ((0, usize::MAX), true),
                    (Some("+"), _) => ((1, usize::MAX), true),
                    (_, count) => ((count?, count?), true),
                }
            }
        };
        let convert = arguments.keyword("type").cloned();
        Some(Parameter { count, is_list, constant, convert, appends: action == "append", ..plain })
    }

    /// The words that a parser is given, or else the program's own.
    fn words_to_parse(&self, given: Option<&Value>) -> Option<VecDeque<Text>> {
        let Some(given) = given.filter(|given| given.only() != Some(&Atom::Nothing)) else {
            return Some(self.code.arguments.iter().map(|word| word.as_str().into()).collect());
        };
        let list = self.heap.as_list(given.only()?).filter(|list| list.is_ordered())?;
        list.items.iter().map(|word| word.only()?.as_text().cloned()).collect()
    }

    fn parse_args(&mut self, parser: &Atom, arguments: &Arguments) -> Value {
        let words = self.words_to_parse(arguments.positional.first().or(arguments.keyword("args")));
        if words.iter().flatten().any(|word| word.marked() == "--help") {
            self.flow.jump = Some(Jump::Exit);
        }
        let mut fields = Fields::new();
        match words.and_then(|words| self.parse(parser, words, &mut fields)) {
            Some(()) => self.record(fields),
            None => Atom::Unknown.into(),
        }
    }

    /// `None` if the words do not fit, which may be our own misreading.
    fn parse(&mut self, atom: &Atom, mut words: VecDeque<Text>, fields: &mut Fields) -> Option<()> {
        let parser = self.parser(atom).filter(|parser| !parser.is_unknown)?.clone();
        self.process
            .analysis
            .spend(parser.parameters.len() * (parser.parameters.len() + words.len()) / 8)
            .then_some(())?;
        // Where several share a field, the first one's default counts.
        for parameter in parser.parameters.iter().rev() {
            let is_text = matches!(parameter.default.only(), Some(Atom::Text(_)));
            let default = if is_text {
                self.converted(parameter, parameter.default.clone())
            } else {
                parameter.default.clone()
            };
            set(fields, &parameter.field, default);
        }
        parser.command_field.iter().for_each(|field| set(fields, field, Atom::Nothing.into()));
        parser
            .defaults
            .iter()
            .for_each(|(name, value)| name.iter().for_each(|name| set(fields, name, value.clone())));
        let by_position: Vec<&Parameter> =
            parser.parameters.iter().filter(|parameter| parameter.flags.is_empty()).collect();
        let mut operands = Vec::new();
        while let Some(word) = words.pop_front() {
            if word.marked() == "--" {
                operands.extend(words.drain(..));
            } else if is_option(word.marked()) {
                self.parse_option(&parser.parameters, word.marked(), &mut words, fields)?;
            } else if operands.len() >= by_position.len() && !parser.commands.is_empty() {
                let (_, command) = parser.commands.iter().find(|(name, _)| word == **name)?;
                parser
                    .command_field
                    .iter()
                    .for_each(|field| set(fields, field, Atom::Text(word.clone()).into()));
                let analysis = self.process.analysis;
                analysis.deeper(|| self.parse(command, std::mem::take(&mut words), fields))??;
            } else {
                operands.push(word);
            }
        }
        let mut spare = operands
            .len()
            .checked_sub(by_position.iter().fold(0, |sum, one| one.count.0.saturating_add(sum)))?;
        for parameter in by_position {
            let extra = spare.min(parameter.count.1 - parameter.count.0);
            spare -= extra;
            let taken: Vec<Text> = operands.drain(..parameter.count.0 + extra).collect();
            if !taken.is_empty() || parameter.is_list && parameter.default.only() == Some(&Atom::Nothing) {
                self.give(parameter, taken, fields);
            }
        }
        operands.is_empty().then_some(())
    }

    fn parse_option(
        &mut self,
        parameters: &[Parameter],
        word: &str,
        words: &mut VecDeque<Text>,
        fields: &mut Fields,
    ) -> Option<()> {
        let (flag, attached) = match word.split_once('=') {
            Some((flag, value)) if word.starts_with("--") => (flag, Some(value)),
            _ => (word, None),
        };
        let with_flag = |fits: &dyn Fn(&str) -> bool| {
            parameters.iter().find(|one| one.flags.iter().any(|flag| fits(flag)))
        };
        let (parameter, attached) = match with_flag(&|own| own == flag) {
            Some(parameter) => (parameter, attached),
            None if let Some(switch) =
                with_flag(&|own| own.strip_prefix("--").is_some_and(|own| flag == format!("--no-{own}"))) =>
            {
                set(fields, &switch.field, Atom::Bool(false).into());
                return Some(());
            }
            None if flag.starts_with("--") => (with_flag(&|own| own.starts_with(flag))?, attached),
            None => {
                let (flag, rest) = word.split_at_checked(2)?;
                let parameter = with_flag(&|own| own == flag)?;
                // `-fv` is `-f -v`.
                (parameter.count.1 == 0).then(|| words.push_front(format!("-{rest}").into()));
                (parameter, Some(rest).filter(|_| parameter.count.1 > 0))
            }
        };
        let mut taken: Vec<Text> = attached.into_iter().map(Text::from).collect();
        while attached.is_none()
            && taken.len() < parameter.count.1
            && words.front().is_some_and(|word| !is_option(word.marked()))
        {
            taken.extend(words.pop_front());
        }
        (taken.len() >= parameter.count.0).then(|| self.give(parameter, taken, fields))
    }

    fn give(&mut self, parameter: &Parameter, words: Vec<Text>, fields: &mut Fields) {
        let mut values: Vec<Value> =
            words.into_iter().map(|word| self.converted(parameter, Atom::Text(word).into())).collect();
        let mut value = if parameter.is_list {
            self.list(values)
        } else {
            values.pop().unwrap_or_else(|| parameter.constant.clone())
        };
        if parameter.appends {
            let old = fields.iter().find(|(key, _)| key.as_ref() == Some(&parameter.field));
            let old = old.and_then(|(_, old)| self.heap.as_list(old.only()?)).map(|list| list.items.clone());
            value = self.list(old.into_iter().flatten().chain([value]).collect());
        }
        set(fields, &parameter.field, value);
    }

    fn converted(&mut self, parameter: &Parameter, word: Value) -> Value {
        match &parameter.convert {
            Some(convert) => self.call(convert, &Arguments::of([word])),
            None => word,
        }
    }

    /// `util.parseArgs`
    pub(super) fn parse_node_arguments(&mut self, settings: &Value) -> Option<Value> {
        let settings = settings.only()?;
        let words = self.words_to_parse(self.field(settings, "args").as_ref())?;
        let mut parser = Parser::default();
        let options = self.field(settings, "options");
        for (name, option) in options
            .iter()
            .filter_map(|options| self.heap.as_record(options.only()?))
            .flat_map(|options| &options.fields)
        {
            let (name, option) = (name.as_ref()?, option.only()?);
            let short = self.field(option, "short").and_then(|letter| Some(format!("-{}", exact(&letter)?)));
            let flags = short.into_iter().chain([format!("--{name}")]).map(Rc::from).collect();
            let default = self.field(option, "default").unwrap_or_else(|| Atom::Nothing.into());
            let plain = Parameter::new(
                flags,
                Rc::clone(name),
                exact(&self.field(option, "type")?)? == "string",
                default,
            );
            parser.parameters.push(Parameter { appends: self.field(option, "multiple").is_some(), ..plain });
        }
        let operands = Parameter::new(Vec::new(), " operands".into(), true, Atom::Nothing.into());
        parser.parameters.push(Parameter { count: (0, usize::MAX), is_list: true, ..operands });
        let (parser, mut fields) = (self.heap.object(Object::Parser(parser)), Fields::new());
        self.parse(&parser, words, &mut fields)?;
        let (_, operands) = fields.pop()?;
        let values = self.record(fields);
        Some(self.record(vec![(Some("values".into()), values), (Some("positionals".into()), operands)]))
    }
}
