//! Commands that change only the layout of code, which needs no new test run.

/// Programs, and the verbs and task names under which other tools format.
const FORMATTERS: &str = "autopep8 black clang-format dprint fmt format gofmt gofumpt goimports isort prettier rustfmt \
    shfmt spotless spotlessApply stylua swiftformat yapf";

/// Words that may come before one.
const LEADS: &str = "biome bun bunx cargo dart deno dotnet env exec go gradle gradlew hatch just make mix mvn mvnw nice npm \
    npx pdm pipenv pnpm poetry py python python3 ruff run swift task terraform time tofu uv uvx xargs yarn zig";

pub fn only_formats(command: &str) -> bool {
    let is_among = |list: &str, name: &str| list.split(' ').any(|known| known == name);
    let mut names = command
        .split_whitespace()
        .filter(|word| !word.starts_with(['-', '+']) && !word.contains('='))
        .filter_map(|word| word.rsplit(['/', '\\']).next()?.split([':', '.']).next());
    names.find(|name| !is_among(LEADS, name)).is_some_and(|name| is_among(FORMATTERS, name))
}
