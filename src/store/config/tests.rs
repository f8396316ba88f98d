use serde_json::json;

use super::*;

fn home_with(config: &str) -> (tempfile::TempDir, Home) {
    let folder = tempfile::tempdir().unwrap();
    let home = Home::at(folder.path());
    std::fs::write(home.config_file(), config).unwrap();
    (folder, home)
}

fn texts(problems: Vec<Problem>) -> Vec<String> {
    problems.into_iter().map(|Problem(text)| text).collect()
}

#[test]
fn no_file_gives_the_defaults() {
    let folder = tempfile::tempdir().unwrap();
    let config = Config::load(&Home::at(folder.path().join("missing")));
    let expected = RmConfig {
        enabled: true,
        jev: true,
        throwaway_yes: 0.8,
        max_dir_files: 50,
        protect: vec![],
        disposable: vec![],
        recoverable: true,
        session_made: true,
        unresolved: OnUnresolved::Deny,
        resources: vec![],
        keep: KeepConfig { enabled: true, days: 14, total_mb: 2048, call_mb: 200, exclude: vec![] },
        broken: None,
    };
    assert_eq!((&config.rm, config.display), (&expected, Display::Mod));
    assert_eq!(config.inspect_general([]).problems, []);
}

#[test]
fn a_wrong_value_costs_only_itself_and_is_named() {
    let config = Config::of(json!({
        "lang": "ko", "display": "top", "colour": 1,
        "rm": {
            "enabled": "false", "throwawayYes": 80, "maxDirFiles": 1e2, "protect": ["data/", " "], "resources": ["Disk", "db"],
            "unresolved": "ask", "recoverble": true,
        },
    }));
    let (protect, unresolved) = (vec!["data/".to_owned()], OnUnresolved::Ask);
    assert_eq!(
        config.rm,
        RmConfig {
            resources: vec!["disk".into()],
            max_dir_files: 100,
            protect,
            unresolved,
            ..RmConfig::default()
        }
    );
    assert_eq!((config.lang(), config.display), (Lang::Ko, Display::Mod));
    assert_eq!(
        texts(config.inspect::<RmConfig>().problems),
        [
            "rm.enabled is \"false\", but should be true or false; the default applies",
            "rm.throwawayYes is 80, but should be a number from 0 to 1; the default applies",
            "rm.protect holds \" \", which is not a pattern; it is ignored",
            "rm.resources holds \"db\", which is not one of database, volume, disk, infrastructure, storage, cluster, \
             repository, remote-files; it is ignored",
            "rm.recoverble is not a setting here; it is ignored",
        ]
    );
    assert_eq!(
        texts(config.inspect_general(["rm"]).problems),
        [
            r#"display is "top", but should be one of ["mod","statusline","message"]; the default applies"#,
            "colour is not a setting here; it is ignored",
        ]
    );
}

#[test]
fn a_helper_is_on_while_installed_unless_switched() {
    let on = |json: Value, installed: &[&str]| {
        let config =
            Config { installed: installed.iter().map(|&name| name.into()).collect(), ..Config::of(json) };
        ["rm", "context", "verify"].map(|helper| config.is_on(helper))
    };
    assert_eq!(on(json!({}), &[]), [true, true, false]);
    assert_eq!(on(json!({}), &["verify"]), [true, false, true]);
    let off = json!({ "rm": { "enabled": false }, "verify": { "enabled": false } });
    assert_eq!(on(off, &["rm", "context", "verify"]), [false, true, false]);
}

#[test]
fn a_write_keeps_unknown_keys_and_only_changed_values() {
    let (_folder, home) =
        home_with(r#"{"later": {"x": 1}, "rm": {"jev": false}, "context": {"enabled": false}}"#);
    let mut config = Config::load(&home);
    config.switch("rm", Switch::Off);
    config.switch("context", Switch::On);
    assert!(!config.rm.enabled);
    config.save().unwrap();
    assert_eq!(
        Value::Object(crate::store::json::read(&home.config_file()).unwrap()),
        json!({ "version": 2, "later": { "x": 1 }, "rm": { "jev": false, "enabled": false } })
    );
}

#[test]
fn a_broken_file_is_named_and_never_replaced() {
    let (_folder, home) = home_with("{\n  \"lang\": ko\n}");
    let mut config = Config::load(&home);
    assert!(config.rm.enabled);
    assert!(config.rm.broken.as_ref().unwrap().to_string().contains("config.json, line 2: not valid JSON"));
    config.switch("rm", Switch::Off);
    assert!(config.save().is_err());
    assert_eq!(std::fs::read_to_string(home.config_file()).unwrap(), "{\n  \"lang\": ko\n}");
}

#[test]
fn a_pause_ends_by_itself() {
    let is_on = |hours| {
        let mut config = Config::of(json!({ "rm": { "enabled": false } }));
        config.switch("rm", Switch::OffUntil(Timestamp::now() + jiff::SignedDuration::from_hours(hours)));
        config.rm.enabled
    };
    assert_eq!([is_on(1), is_on(-1)], [false, true]);
}

#[test]
fn the_old_default_thresholds_count_as_unset() {
    let old = json!({
        "lang": "ko", "keyFile": null, "display": "mod",
        "context": {
            "enabled": true, "minTokens": 100000, "compactMinTokens": 300000, "redRemainingPct": 20,
            "unitDoneYes": 0.7, "goalDoneYes": 0.8,
        },
        "rm": { "enabled": true, "jev": true, "throwawayYes": 0.8, "maxDirFiles": 50 },
    });
    let (_folder, home) = home_with(&old.to_string());
    let expected = json!({ "lang": "ko", "context": { "compactMinTokens": 300000 } });
    assert_eq!(Value::Object(Config::load(&home).document.object), expected);

    let chosen = json!({ "version": 2, "lang": "ko", "context": { "minTokens": 100000 } });
    let mut config = Config::of(json!({ "lang": "en" }));
    config.adopt(Config::of(chosen).document.object);
    assert_eq!((config.lang(), &config.document.object["context"]["minTokens"]), (Lang::En, &json!(100000)));
}

#[test]
fn a_project_can_only_add_protection() {
    let file = json!({
        "lang": "ko",
        "rm": { "enabled": false, "disposable": ["*"], "protect": ["data/", "!.env", "a\n!b"] },
    });
    let (path, text) = (Path::new("f"), file.to_string());
    assert_eq!(project_protect(path, text.as_bytes()).unwrap(), ["data/"]);
    assert_eq!(inspect_project(&Document::parse(path, text).unwrap()).problems.len(), 5);
}
