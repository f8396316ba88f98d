//! The table of names that tools write. `*` may start or end a name.

pub struct Names {
    pub files: &'static [&'static str],
    pub folders: &'static [&'static str],
    /// Folders whose name proves nothing, because people also keep their results in them.
    pub doubtful_folders: &'static [&'static str],
}

/// These count where git ignores them. A build makes them again, so no copy is kept.
#[rustfmt::skip]
pub const BUILD: Names = Names {
    files: &[
        ".coverage", ".DS_Store", ".eslintcache", ".stylelintcache", "coverage.xml", "*.class", "*.o",
        "*.pyc", "*.pyo", "*.tsbuildinfo",
    ],
    folders: &[
        ".angular", ".astro", ".build", ".dart_tool", ".docusaurus", ".eggs", ".expo", ".gradle",
        ".hypothesis", ".ipynb_checkpoints", ".mypy_cache", ".next", ".nox", ".nuxt", ".nyc_output",
        ".output", ".parcel-cache", ".pytest_cache", ".ruff_cache", ".sass-cache", ".stack-work",
        ".svelte-kit", ".tox", ".turbo", ".venv", ".vite", ".zig-cache", "CMakeFiles", "DerivedData",
        "Pods", "TestResults", "_build", "_site", "bower_components", "cmake-build-debug",
        "cmake-build-release", "coverage", "dist-newstyle", "htmlcov", "obj", "playwright-report",
        "storybook-static", "target", "test-results", "venv", "zig-out", "*.egg-info", "*.dist-info",
    ],
    doubtful_folders: &[".cache", "bin", "build", "dist", "out"],
};

/// These count where git ignores them. A copy is kept if it fits.
#[rustfmt::skip]
pub const GENERATED: Names = Names {
    files: &[
        // Logs, process files and editors' leftovers
        "*.log", "*.log.1", "*.log.2", "*.log.gz", "*.pid", "*.pid.lock", "*.tmp", "*.swp", "*.swo",
        "*.orig", "*.rej", "*.stackdump", "*.dmp", "nohup.out", "npm-debug.log*", "yarn-debug.log*",
        "yarn-error.log*", "hs_err_pid*", "tags", "TAGS", "cscope.out",
        // C, C++, Fortran, CUDA, CMake, Autotools, Meson, Bazel
        "*.a", "*.so", "*.dll", "*.dylib", "*.exe", "*.lib", "*.lo", "*.la", "*.obj", "*.ko", "*.elf",
        "*.gch", "*.pch", "*.d", "*.mod", "*.smod", "*.ilk", "*.exp", "*.pdb", "*.idb", "*.wasm", "*.gcda",
        "*.gcno", "*.gcov", "*.profraw", "*.profdata", "*.cubin", "*.ptx", "*.dwo", "a.out",
        "CMakeCache.txt", "cmake_install.cmake", "CTestTestfile.cmake", "compile_commands.json",
        "install_manifest.txt", "config.status", "config.cache", ".ninja_deps", ".ninja_log", "perf.data",
        "perf.data.old", "gmon.out",
        // Go, Rust, Zig, Nim
        "*.test", "*.coverprofile", "coverage.out", "cover.out", "coverage.txt", "cpu.prof", "mem.prof",
        "__debug_bin*", "*.rlib", "*.rs.bk",
        // JavaScript
        "*.js.map", "*.css.map", "*.d.ts.map", "*.lcov", "*.cpuprofile", "*.heapsnapshot", "lcov.info",
        "junit.xml", "next-env.d.ts", ".pnp.cjs", ".pnp.loader.mjs", ".prettiercache", ".cspellcache",
        "vite.config.js.timestamp-*", "vite.config.ts.timestamp-*",
        // Python
        "*.pyd", "*.whl", "*.egg", "*.cover", "*.mo", ".coverage.*", "nosetests.xml", ".dmypy.json",
        "pip-log.txt",
        // Java, Kotlin, Scala, Clojure, Android
        "*.jar", "*.war", "*.ear", "*.apk", "*.aab", "*.dex", "*.hprof", "dependency-reduced-pom.xml",
        // .NET, Unity, Unreal, Godot
        "*.nupkg", "*.snupkg", "*.binlog", "*.trx", "*.suo", "*.coverage", "project.assets.json",
        // Swift, Xcode, Flutter
        "*.ipa", "*.hmap", ".flutter-plugins", ".flutter-plugins-dependencies",
        // Ruby, PHP, Elixir, Erlang, Haskell, OCaml, Elm, R, Julia
        "*.gem", "*.rbc", "*.beam", "*.hi", "*.cmi", "*.cmo", "*.cmx", "*.cma", ".rspec_status",
        ".phpunit.result.cache", ".php-cs-fixer.cache", "erl_crash.dump",
        // TeX
        "*.aux", "*.bbl", "*.bcf", "*.blg", "*.fdb_latexmk", "*.fls", "*.lof", "*.lot", "*.nav", "*.snm",
        "*.toc", "*.xdv", "*.run.xml", "*.synctex.gz",
        // Infrastructure
        "*.tfplan", "*.retry", "tfplan",
    ],
    folders: &[
        // C, C++, Fortran, CUDA, CMake, Autotools, Meson, Bazel
        "*.dSYM", ".deps", ".libs", "autom4te.cache", "_deps", "cmake-build-*", "builddir", ".ccache",
        ".clangd", "vcpkg_installed", "bazel-bin", "bazel-out", "bazel-testlogs", "buck-out", ".pio",
        // Go, Rust, Zig, Nim
        "mutants.out", "mutants.out.old", "zig-cache", "nimcache",
        // JavaScript
        ".nx", ".swc", ".rollup.cache", ".rpt2_cache", ".webpack", ".fusebox", ".serverless", ".nitro",
        ".vinxi", ".solid", ".react-router", ".tanstack", ".contentlayer", ".open-next", ".quasar", ".umi",
        ".wxt", ".plasmo", ".pnpm-store", ".npm", ".vscode-test", ".stryker-tmp", ".lighthouseci",
        "jspm_packages", "web_modules", "typings", "lib-cov", "out-tsc", "dist-ssr", "dist-electron",
        "web-build", "blob-report", "allure-results", "allure-report", "__generated__",
        // Python
        ".pytype", ".pyre", ".benchmarks", ".pdm-build", ".pixi", "__pypackages__", "cython_debug",
        "develop-eggs", "sdist", "wheels", "wheelhouse", "pip-wheel-metadata", ".webassets-cache",
        ".doctrees", "staticfiles",
        // Java, Kotlin, Scala, Clojure, Android
        ".cxx", ".externalNativeBuild", ".kotlin", ".bloop", ".bsp", ".metals", ".cpcache", ".shadow-cljs",
        ".scala-build",
        // .NET, Unity, Unreal, Godot
        ".vs", "BenchmarkDotNet.Artifacts", "DerivedDataCache", "Intermediate", "Binaries", ".godot",
        ".import",
        // Swift, Xcode, Flutter
        "*.xcresult", ".swiftpm", ".symlinks", ".pub-cache",
        // Ruby, PHP, Elixir, Erlang, Haskell, OCaml, Elm, R, Julia
        "deps", ".yardoc", ".jekyll-cache", ".phpunit.cache", ".elixir_ls", "_opam", "elm-stuff",
        "*.Rcheck", ".Rproj.user", ".quarto",
        // TeX
        "_minted*",
        // Infrastructure
        ".terraform", "cdk.out", ".aws-sam", ".sst", ".direnv", ".devenv",
    ],
    doubtful_folders: &[
        "tmp", "temp", ".tmp", ".temp", "log", "logs", "cache", "build-*", "build_*", "generated",
        ".generated", "Debug", "Release", "vendor", ".terragrunt-cache", "cdktf.out",
    ],
};

/// What file managers leave behind. It counts wherever git does not track it.
#[rustfmt::skip]
pub const LITTER: Names = Names {
    files: &[".DS_Store", "Thumbs.db", "ehthumbs.db", "desktop.ini"],
    folders: &["__MACOSX"],
    doubtful_folders: &[],
};

/// The caches of package managers and build tools, as paths from the home folder.
#[rustfmt::skip]
pub const HOME_CACHES: Names = Names {
    files: &[],
    folders: &[
        ".npm/_cacache", ".npm/_npx", ".npm/_logs", ".yarn/berry/cache", ".pnpm-store",
        ".local/share/pnpm/store", ".bun/install/cache", ".node-gyp", ".electron-gyp", ".gradle/caches",
        ".gradle/daemon", ".gradle/wrapper", ".gradle/native", ".gradle/.tmp", ".m2/repository",
        ".ivy2/cache", ".sbt/boot", ".android/cache", ".android/build-cache", ".konan/cache",
        ".cargo/registry", ".cargo/git", ".rustup/downloads", ".rustup/tmp", "go/pkg/mod", "go/pkg/sumdb",
        ".nuget/packages", ".pub-cache", ".composer/cache", ".bundle/cache", ".cocoapods/repos",
        ".hex/packages", ".cabal/packages", ".stack/pantry", ".conda/pkgs", ".ccache",
        ".terraform.d/plugin-cache", ".kube/cache", ".cache/pip", ".cache/uv", ".cache/pdm",
        ".cache/pypoetry", ".cache/pipenv", ".cache/pre-commit", ".cache/yarn", ".cache/pnpm",
        ".cache/node", ".cache/node-gyp", ".cache/deno", ".cache/typescript", ".cache/prisma",
        ".cache/ms-playwright", ".cache/puppeteer", ".cache/Cypress", ".cache/electron", ".cache/go-build",
        ".cache/golangci-lint", ".cache/gopls", ".cache/sccache", ".cache/ccache", ".cache/bazel",
        ".cache/zig", ".cache/composer", ".cache/coursier", ".cache/helm", ".cache/Homebrew",
        "Library/Caches", "Library/Developer/Xcode/DerivedData", "Library/Developer/CoreSimulator/Caches",
        "Library/pnpm/store", "AppData/Local/npm-cache", "AppData/Roaming/npm-cache",
        "AppData/Local/Yarn/Cache", "AppData/Local/pnpm/store", "AppData/Local/pnpm-cache",
        "AppData/Local/pip/cache", "AppData/Local/uv/cache", "AppData/Local/pypoetry/Cache",
        "AppData/Local/go-build", "AppData/Local/node-gyp", "AppData/Local/NuGet/v3-cache",
        "AppData/Local/ms-playwright", "AppData/Local/Cypress/Cache", "AppData/Local/Pub/Cache",
    ],
    doubtful_folders: &[".cache", ".npm"],
};
