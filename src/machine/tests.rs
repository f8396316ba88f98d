//! Which kind of loss each way of writing over a file is. The files are those of `corpus/world.json`.

use std::collections::BTreeSet;
use std::io::Write;
use std::rc::Rc;

use crate::effect::EffectKind;
use crate::guard::{self, Command};
use crate::syntax::Shell;
use crate::test_support::corpus::Machine;
use crate::world::World;
use crate::world::path::{AbsPath, Flavor};

/// The losses of what is on the disk, such as `edit notes.txt, unseen`. One that survives is in brackets.
fn losses(machine: &Machine, shell: Shell, text: &str) -> String {
    let evaluate = || {
        let world = World::new(machine.environment(), Rc::new(machine.disk.clone()));
        let command = Command { shell, text };
        let findings = guard::effects(command, &world);
        let project = machine.path("");
        let name = |path: &AbsPath| path.below(&project).unwrap_or(path.as_str()).to_owned();
        let describe = |effect: &EffectKind| {
            let verb = match effect {
                EffectKind::MayLoseUnseen => return Some("unseen".to_owned()),
                EffectKind::Unresolved(_) => return Some("unresolved".to_owned()),
                EffectKind::EmptiesItsInput(path) => return Some(format!("empties {}", name(path))),
                EffectKind::Delete(_) => "delete",
                EffectKind::Shred(_) => "shred",
                EffectKind::Replace(_) => "replace",
                EffectKind::WriteText(_) => "text",
                EffectKind::Edit(_) => "edit",
                EffectKind::Revert(_) => "revert",
                EffectKind::MoveAway { .. } => "move",
                _ => return None,
            };
            let loss = effect.loss()?;
            let text = format!("{verb} {}", name(loss.origin.as_ref()?));
            Some(if loss.survives { format!("[{text}]") } else { text })
        };
        let found: BTreeSet<String> = findings.effects.iter().filter_map(|it| describe(&it.kind)).collect();
        let is_waved_through = guard::is_plainly_harmless(command, &world.environment);
        assert!(found.is_empty() || !is_waved_through, "the glance misses {text:?}");
        Vec::from_iter(found).join(", ")
    };
    let thread = std::thread::Builder::new().stack_size(guard::STACK_BYTES);
    std::thread::scope(|scope| thread.spawn_scoped(scope, evaluate).unwrap().join().unwrap())
}

/// Each line is a command, ` => `, and its losses. `␤` is a line break in the command.
#[track_caller]
fn check_on(machine: &Machine, shell: Shell, table: &str) {
    let fault = |line: &str| {
        let (command, wanted) = line.trim().rsplit_once(" =>").unwrap();
        let found = losses(machine, shell, &command.replace('␤', "\n"));
        (found != wanted.trim()).then(|| format!("{command}\n    want{wanted}, got {found}"))
    };
    let faults: Vec<String> = table.trim().lines().filter_map(fault).collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[track_caller]
fn check(shell: Shell, table: &str) {
    check_on(&Machine::new(Flavor::Posix), shell, table);
}

#[test]
fn a_write_is_judged_by_what_its_bytes_were_made_from() {
    check(
        Shell::Bash,
        r#"
        sed s/a/b/ notes.txt > t && mv t notes.txt => edit notes.txt
        cat notes.txt | tr a b | sort | uniq -c > /tmp/t; cat /tmp/t > notes.txt => edit notes.txt
        t=$(mktemp); some-tool --input=notes.txt > "$t" && cp "$t" notes.txt => edit notes.txt
        some-tool notes.txt -w t && mv t notes.txt => edit notes.txt
        t=$(mktemp) && some-tool notes.txt "$t" && mv "$t" notes.txt => edit notes.txt
        x=$(sed 1d notes.txt); echo "$x" > notes.txt => edit notes.txt
        printf '%s\n' "$(head -1 notes.txt)" > notes.txt => edit notes.txt
        { echo title; cat notes.txt; } > t; mv t notes.txt => edit notes.txt
        while read -r l; do echo "- $l"; done < notes.txt > t; mv t notes.txt => edit notes.txt
        for f in notes.txt data.csv; do awk 1 $f > t && mv t $f; done => edit data.csv, edit notes.txt
        cp notes.txt t; echo x >> t; mv t notes.txt => [edit notes.txt]
        perl -pe s/a/b/ notes.txt > t && mv t notes.txt => edit notes.txt
        python3 -c 'print(open("notes.txt").read().upper())' > t && mv t notes.txt => edit notes.txt
        sort notes.txt | sponge notes.txt => edit notes.txt
        sort -o notes.txt notes.txt => edit notes.txt
        echo new > notes.txt => text notes.txt
        echo "$VERSION" | tee notes.txt => text notes.txt
        cat > notes.txt <<E␤on $(date)␤E => text notes.txt
        echo '{}' | jq . > notes.txt => text notes.txt
        echo new > t && mv t notes.txt => text notes.txt
        : > notes.txt => replace notes.txt
        echo > notes.txt => replace notes.txt
        seq 3 > notes.txt => replace notes.txt
        make 2> notes.txt => replace notes.txt
        cat data.csv > notes.txt => replace notes.txt
        sed 1d data.csv > t; mv t notes.txt => replace notes.txt
        some-tool notes.txt > notes.txt => replace notes.txt
        git show HEAD:src/util.py > src/util.py => replace src/util.py
        cp data.csv notes.txt => replace notes.txt
        mv data.csv notes.txt => move data.csv, replace notes.txt
        sed 1d notes.txt > t; mv t notes.txt; rm notes.txt => delete notes.txt, edit notes.txt
        mv notes.txt old && sed 1d old > notes.txt && rm old => edit notes.txt, move notes.txt
        mv notes.txt old && echo new > notes.txt && rm old => delete notes.txt, move notes.txt
        echo x 1<> notes.txt => edit notes.txt
        mv notes.txt data.csv~; cp -b README.md data.csv => move data.csv, move notes.txt, replace notes.txt
        mkdir -p o/docs; mv notes.txt o/docs/guide.md; cp --parents docs/guide.md o => move notes.txt, replace notes.txt
        shred notes.txt => shred notes.txt
        echo more >> notes.txt =>
        make > "$LOG" => unseen
        cp notes.txt "$DEST" => unseen
        make >> "$LOG" 2>/dev/null =>
        "#,
    );
}

#[test]
fn only_a_file_that_is_certainly_read_is_emptied_by_mistake() {
    check(
        Shell::Bash,
        r#"
        sort notes.txt > notes.txt => empties notes.txt, replace notes.txt
        some-tool < notes.txt > ./notes.txt => empties notes.txt, replace notes.txt
        cat notes.txt | tr a b | some-tool > notes.txt => empties notes.txt, replace notes.txt
        grep -n x notes.txt | tee notes.txt => edit notes.txt, empties notes.txt
        { echo title; cat notes.txt; } > notes.txt => empties notes.txt, replace notes.txt
        jq --arg a b '.a = $a' notes.txt > notes.txt => empties notes.txt, replace notes.txt
        prettier notes.txt > notes.txt => empties notes.txt, replace notes.txt
        grep -A 3 notes.txt data.csv > notes.txt => replace notes.txt
        jq --arg name notes.txt . data.csv > notes.txt => replace notes.txt
        cat *.txt data.csv > notes.txt => replace notes.txt
        (rm notes.txt; sort > notes.txt) < notes.txt => delete notes.txt
        x=$(cat notes.txt); echo "$x" | sort > notes.txt => edit notes.txt
        sort missing > missing =>
        "#,
    );
}

#[test]
fn bytes_survive_only_in_a_certain_and_lasting_copy() {
    check(
        Shell::Bash,
        r#"
        cp notes.txt n.bak && rm notes.txt => [delete notes.txt]
        mkdir -p old && cp -r drafts old/ && rm -r drafts => [delete drafts]
        cp notes.txt n.bak && mv n.bak drafts/ && cp data.csv notes.txt => [replace notes.txt]
        tar czf d.tgz drafts && rm -r drafts => [delete drafts]
        zip -qr d drafts && rm -r drafts => [delete drafts]
        rsync -a drafts/ old/ && rm -r drafts => [delete drafts]
        tar czf d.tgz --remove-files drafts => [delete drafts]
        cp notes.txt /tmp/n; cp data.csv notes.txt; make; cp /tmp/n notes.txt => [edit notes.txt], [replace notes.txt]
        cp notes.txt /tmp/n; cp data.csv notes.txt; make && cp /tmp/n notes.txt => edit notes.txt, replace notes.txt
        cp notes.txt /tmp/n && rm notes.txt => delete notes.txt
        cp notes.txt n.bak && rm notes.txt n.bak => delete notes.txt
        cp notes.txt n.bak && rm notes.txt && mv n.bak /tmp/ => delete notes.txt
        make && cp notes.txt n.bak; rm notes.txt => delete notes.txt
        ln notes.txt n.bak && : > notes.txt => replace notes.txt
        tar czf d.tgz --exclude '*.md' drafts && rm -r drafts => delete drafts
        tar czf drafts/d.tgz drafts && rm -r drafts => delete drafts
        tar czf d.tgz drafts; rm -r drafts => delete drafts
        zip d.zip drafts && rm -r drafts => delete drafts
        zip -rm /tmp/d.zip drafts => delete drafts
        "#,
    );
}

#[test]
fn editors_and_output_options_name_their_files() {
    check(
        Shell::Bash,
        r#"
        sed -i.bak -e s/a/b/ notes.txt data.csv => [edit data.csv], [edit notes.txt]
        sed -n 's/a/b/w notes.txt' data.csv => replace notes.txt
        sed -n 1p notes.txt =>
        grep -rl x . | xargs sed -i s/a/b/ => unseen
        gawk -i inplace -v n=1 '{print}' notes.txt => edit notes.txt
        awk '{print > "notes.txt"}' data.csv => replace notes.txt
        printf '1d\nw\n' | ed -s notes.txt => edit notes.txt
        ruby -pi -e 1 notes.txt => edit notes.txt
        npx prettier --config data.csv --write notes.txt => edit notes.txt
        black src => edit src/lib/core.py, edit src/main.py, edit src/util.py, unseen
        black --check src =>
        cargo fmt => unseen
        cargo build =>
        patch -p1 <<E␤--- a/notes.txt␤+++ b/notes.txt␤--- a/data.csv␤+++ /dev/null␤E => delete data.csv, edit notes.txt
        some-tool | patch -R -p1 => unseen
        apply_patch <<E␤*** Add File: notes.txt␤+x␤*** Delete File: data.csv␤E => delete data.csv, text notes.txt
        apply_patch '*** Update File: notes.txt␤*** Move to: data.csv' => edit notes.txt, move notes.txt, replace data.csv
        gcc -O2 -o notes.txt a.c => replace notes.txt
        curl -sSLo notes.txt https://example.com/ => replace notes.txt
        curl -O 'https://example.com/a/data.csv?v=2' => replace data.csv
        wget https://example.com/data.csv =>
        scp host:logs/notes.txt . => replace notes.txt
        uniq -c data.csv notes.txt => replace notes.txt
        convert notes.txt -resize 50% notes.txt => edit notes.txt
        ffmpeg -i data.csv notes.txt =>
        ffmpeg -y -i data.csv -c copy notes.txt => replace notes.txt
        ssh-keygen -f notes.txt -N '' =>
        yes | ssh-keygen -f notes.txt -N '' => replace notes.txt
        "#,
    );
}

#[test]
fn unpacking_replaces_what_the_archive_names() {
    let mut archive = tar::Builder::new(Vec::new());
    for (name, text) in [("p/notes.txt", "new"), ("p/data.csv", "# contents of data.csv\n"), ("p/x", "")] {
        let mut header = tar::Header::new_gnu();
        header.set_size(text.len() as u64);
        archive.append_data(&mut header, name, text.as_bytes()).unwrap();
    }
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(&archive.into_inner().unwrap()).unwrap();
    let mut machine = Machine::new(Flavor::Posix);
    machine.write("/tmp/a.tgz", gzip.finish().unwrap());
    machine.write("/tmp/a.txz", b"\xfd7zXZ\0".repeat(100));
    let mut zip = Vec::new();
    let mut writer = rawzip::ZipArchiveWriter::new(&mut zip);
    let (mut entry, config) = writer.new_file("notes.txt").start().unwrap();
    let (_, descriptor) = config.wrap(&mut entry).finish().unwrap();
    entry.finish(descriptor).unwrap();
    writer.finish().unwrap();
    machine.write("/tmp/a.zip", zip);
    check_on(
        &machine,
        Shell::Bash,
        r#"
        tar xzf /tmp/a.tgz =>
        tar xzf /tmp/a.tgz --strip-components=1 => [replace data.csv], replace notes.txt
        tar -xz --strip 1 p/notes.txt < /tmp/a.tgz => replace notes.txt
        tar xkf /tmp/a.tgz --strip-components=1 =>
        tar xf /tmp/a.tgz --strip-components=1 --exclude '*.txt' => [replace data.csv]
        tar xf /tmp/a.txz => unseen
        mkdir new && curl https://example.com/a.tgz | tar xz -C new =>
        some-tool | tar x => unseen
        unzip /tmp/a.zip =>
        unzip -oq /tmp/a => replace notes.txt
        unzip -o /tmp/a.zip -x '*.txt' =>
        7z x -y /tmp/a.zip => replace notes.txt
        tar czf notes.txt drafts => replace notes.txt
        "#,
    );
    check_on(
        &machine,
        Shell::PowerShell,
        r#"
        Expand-Archive /tmp/a.zip . -Force => replace notes.txt
        Expand-Archive /tmp/a.zip . =>
        [IO.Compression.ZipFile]::ExtractToDirectory('/tmp/a.zip', $PWD, $true) => replace notes.txt
        "#,
    );
}

#[test]
fn powershell_writers() {
    check(
        Shell::PowerShell,
        r#"
        (Get-Content notes.txt) -replace 'a', $new | Set-Content notes.txt => edit notes.txt
        (gc notes.txt) | % { $_.Trim() } | ? { $_ } > notes.txt => edit notes.txt
        $j = gc notes.txt -Raw | ConvertFrom-Json; $j.a = 1; $j | ConvertTo-Json | Out-File notes.txt => edit notes.txt
        $rows = Import-Csv data.csv; $rows | Sort-Object a | Export-Csv data.csv => edit data.csv
        [IO.File]::WriteAllText('notes.txt', [IO.File]::ReadAllText('notes.txt').Replace('a', 'b')) => edit notes.txt
        [xml]$x = Get-Content notes.txt; $x.Save("$PWD/notes.txt") => edit notes.txt
        Get-Content notes.txt | Sort-Object > notes.txt => empties notes.txt
        Import-Csv data.csv | Export-Csv data.csv => empties data.csv
        Set-Content notes.txt 'new' => text notes.txt
        @{ a = 1 } | ConvertTo-Json | Set-Content notes.txt => text notes.txt
        $w = New-Object IO.StreamWriter "$PWD/notes.txt" => text notes.txt
        $w = [IO.StreamWriter]::new('notes.txt', $true) =>
        [IO.File]::Open('notes.txt', [IO.FileMode]::Truncate) => replace notes.txt
        [IO.File]::Open('notes.txt', 'Open', 'Read') =>
        Get-Process > notes.txt => replace notes.txt
        Get-Content data.csv | Set-Content notes.txt => replace notes.txt
        Start-Process ls -RedirectStandardOutput notes.txt => replace notes.txt
        $null > notes.txt => replace notes.txt
        New-Item notes.txt -Force => replace notes.txt
        Compress-Archive drafts notes.txt -Force => replace notes.txt
        iwr https://example.com -OutFile notes.txt => replace notes.txt
        (New-Object Net.WebClient).DownloadFile('https://example.com', 'notes.txt') => replace notes.txt
        Copy-Item notes.txt n.bak; Remove-Item notes.txt => [delete notes.txt]
        'x' | Out-File notes.txt -Append =>
        "#,
    );
}

#[test]
fn cmd_writers() {
    check_on(
        &Machine::new(Flavor::Windows),
        Shell::Cmd,
        r#"
        echo new> notes.txt => text notes.txt
        type nul > notes.txt => replace notes.txt
        type notes.txt > notes.txt => empties notes.txt, replace notes.txt
        sort < notes.txt > notes.txt => empties notes.txt, replace notes.txt
        findstr /v x notes.txt > t && move /y t notes.txt => edit notes.txt
        copy /b notes.txt+data.csv notes.txt => edit notes.txt
        copy /y data.csv notes.txt => replace notes.txt
        "#,
    );
}

#[test]
fn an_option_is_read_as_its_program_reads_it() {
    check(
        Shell::Bash,
        "
        cp --no-preserve mode data.csv notes.txt => replace notes.txt
        cp --spa always data.csv notes.txt => replace notes.txt
        split --li 5 data.csv notes.txt =>
        uniq --skip-f 1 data.csv notes.txt => replace notes.txt
        xxd -skip 0x10 notes.txt =>
        xxd -c 0x10 notes.txt =>
        base64 --out notes.txt data.csv => replace notes.txt
        shuf -zo notes.txt data.csv => replace notes.txt
        pg_dump -cf notes.txt app => replace notes.txt
        xmllint -output notes.txt data.csv => replace notes.txt
        gcc -fomit-frame-pointer -onotes.txt a.c => replace notes.txt
        go build -o=notes.txt => replace notes.txt
        gs -sOutputFile=notes.txt a.ps => replace notes.txt
        pdftk a.pdf cat output notes.txt => replace notes.txt
        convert - notes.txt => replace notes.txt
        autopep8 -aai notes.txt => edit notes.txt
        autopep8 --in-pl notes.txt => edit notes.txt
        cargo fmt -- --check =>
        tail -f notes.txt > notes.txt => empties notes.txt, replace notes.txt
        sort -n notes.txt > notes.txt => empties notes.txt, replace notes.txt
        ",
    );
}

#[test]
fn a_delete_may_go_on_through_a_junction() {
    let mut machine = Machine::new(Flavor::Windows);
    for (link, target) in [("node_modules/@app/notes", "drafts"), ("node_modules/alias", "node_modules/pkg")]
    {
        machine.disk.add_link(&machine.path(link), &machine.path(target).spelled());
    }
    check_on(&machine, Shell::PowerShell, "ri node_modules -Recurse => delete drafts, delete node_modules");
    check_on(
        &machine,
        Shell::Bash,
        "
        rm -rf node_modules => delete node_modules, unseen
        rm -rf node_modules/@app/notes/ => delete drafts
        npx rimraf node_modules => delete node_modules
        pwsh -c 'ri node_modules -Recurse' => delete node_modules
        powershell -c 'ri node_modules -Recurse' => delete drafts, delete node_modules
        ",
    );
    check_on(&machine, Shell::Cmd, "rd /s /q node_modules => delete node_modules");
    for (link, target) in [("dist/logs", "docs"), ("dist/node_modules", "node_modules")] {
        machine.disk.add_link(&machine.path(link), &machine.path(target).spelled());
    }
    check_on(&machine, Shell::Bash, "rm -rf dist => delete dist, delete docs, unseen");
    // One junction leads to another.
    let lost = "delete dist, delete docs, delete drafts, delete node_modules";
    check_on(&machine, Shell::PowerShell, &format!("ri dist -Recurse => {lost}"));
}

#[test]
fn the_case_of_a_new_name_matters_only_where_the_volume_says_so() {
    let command = "mv notes.txt Old.txt && rm old.txt";
    assert_eq!(losses(&Machine::new(Flavor::Posix), Shell::Bash, command), "move notes.txt");
    assert_eq!(losses(&Machine::mac(), Shell::Bash, command), "delete notes.txt, move notes.txt");
}
