//! What a question about a service names. Which commands ask at all is in `corpus/services.jsonl`.

use crate::effect::{
    EffectKind,
    ResourceKind::{self, *},
};
use crate::eval;
use crate::machine::Analysis;
use crate::programs::has_delete_word;
use crate::syntax::Shell;
use crate::world::environment::Environment;
use crate::world::path::Flavor;

fn destroyed(command: &str) -> Vec<(ResourceKind, String)> {
    let environment = Environment::new(Flavor::Posix, Some("/p".into()), |_| None);
    let effects =
        eval::evaluate(Analysis::glance(&environment, has_delete_word), Shell::Bash, command).effects;
    let resources = effects.into_iter().filter_map(|effect| match effect.kind {
        EffectKind::Destroy(resource) => Some((resource.kind, resource.name)),
        _ => None,
    });
    resources.collect()
}

#[test]
fn a_resource_goes_by_the_name_that_the_command_gives_it() {
    for (command, kind, name) in [
        ("psql -c 'DROP TABLE IF EXISTS public.\"Orders\" CASCADE'", Database, "table public.Orders"),
        ("mysql -e 'alter table orders drop column total'", Database, "column orders.total"),
        ("mongosh --eval 'db.orders.drop()'", Database, "collection orders"),
        ("dropdb -h db --if-exists app", Database, "app"),
        ("rake db:drop db:create", Database, "rake db:drop"),
        ("docker volume rm -f a b", Volume, "a b"),
        ("docker compose down -v", Volume, "docker-compose down -v"),
        ("docker run -v pgdata:/d alpine rm -rf /d", Volume, "pgdata"),
        ("kubectl -n x delete pvc data", Volume, "pvc data"),
        ("terraform apply -destroy", Infrastructure, "terraform apply --destroy"),
        ("aws s3 rm --recursive s3://assets", Storage, "s3://assets"),
        ("aws dynamodb delete-table --table-name orders --cli-read-timeout 9", Database, "orders"),
        ("gh repo delete acme/app --yes", Repository, "acme/app"),
        ("mkfs.ext4 -L data /dev/sdb1", Disk, "/dev/sdb1"),
        ("ssh me@web1 'cd app && rm -r data'", RemoteFiles, "web1:~/app/data"),
    ] {
        assert_eq!(destroyed(command), [(kind, name.to_owned())], "{command}");
    }
}

#[test]
fn a_password_is_no_part_of_a_name() {
    assert_eq!(destroyed("az sql db delete --password secret --name app"), [(Database, "app".to_owned())]);
}
