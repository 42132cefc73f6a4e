//! `shadelab check`: compiles and links shaders, presets or whole folders, with no GPU.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use rayon::prelude::*;
use serde_json::json;
use walkdir::WalkDir;

use crate::diagnostic::Diagnostic;
use crate::files::{self, Files};
use crate::preset::{Kind, Selection, is_preset, is_skipped};
use crate::project::Loader;
use crate::shader::{self, Compiler, FileStage, Program, Request};

/// Something that can be checked on its own.
enum Subject {
    /// With its passes, steps, models and images.
    Preset(PathBuf),
    Pair(Request),
    /// As the window would open it: with the vertex shader or the Shadertoy tabs beside it.
    Fragment(PathBuf),
    Vertex(PathBuf),
}

/// What came of one subject.
struct Finding {
    /// The files that stand or fall with it.
    own: Vec<PathBuf>,
    /// Every file that went into it, by absolute path.
    used: Vec<PathBuf>,
    diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    /// It has no entry point, and nothing that passed includes it.
    Skipped,
    Ok,
    Warning,
    Error,
}

pub struct Report {
    files: Vec<(PathBuf, Status)>,
    /// Each once, though several programs may share a file.
    pub diagnostics: Vec<Diagnostic>,
}

pub fn run(paths: &[PathBuf], compiler: &Arc<Compiler>) -> Result<Report, Diagnostic> {
    // A pool of its own, since a preset waits for the global one to load its models.
    let pool = rayon::ThreadPoolBuilder::new().build();
    let pool = pool.map_err(|error| Diagnostic::error(format!("cannot start a thread to check on: {error}")))?;
    Ok(pool.install(|| check_all(paths, compiler)))
}

fn check_all(paths: &[PathBuf], compiler: &Arc<Compiler>) -> Report {
    let files = Files::default();
    let (named, found, unreadable) = gather(paths, &files);
    let check = |subjects: Vec<Subject>| subjects.into_par_iter().map(|subject| subject.check(compiler));
    let all = || named.iter().chain(&found);
    let presets = all().filter(|path| Kind::by_name(path) == Some(Kind::Preset));
    let mut findings: Vec<_> = check(presets.cloned().map(Subject::Preset).collect()).collect();

    // A preset knows more about its shaders than their names tell, so those are not checked again.
    let covered: HashSet<_> = findings.iter().flat_map(|finding| finding.used.clone()).collect();
    let mut folders = BTreeMap::<_, Vec<_>>::new();
    found.iter().for_each(|path| folders.entry(files::folder_of(path)).or_default().push(path.clone()));
    let mut subjects: Vec<_> = folders.into_par_iter().flat_map(|(_, paths)| programs(&paths, &files)).collect();
    subjects.retain(|subject| !subject.files().iter().all(|path| covered.contains(&files::absolute(path))));
    subjects.extend(programs(&named, &files));
    let is_library = |path: &&PathBuf| shader::stage_of(path, &files) == Some(FileStage::Library);
    let included = || subjects.iter().flat_map(Subject::files).flat_map(|path| shader::sources_of(&path, &files));
    let lone: Vec<_> = named.iter().filter(is_library).filter(|path| !included().any(|it| it == **path)).collect();
    subjects.extend(lone.into_iter().cloned().map(Subject::Fragment));

    findings.par_extend(check(subjects));
    findings.extend(unreadable);
    Report::new(all(), findings)
}

/// The shaders and presets among `paths`, those in its folders, and what could not be read.
fn gather(paths: &[PathBuf], files: &Files) -> (Vec<PathBuf>, Vec<PathBuf>, Vec<Finding>) {
    let (mut named, mut found, mut unreadable) = (Vec::new(), Vec::new(), Vec::new());
    let mut fail = |error: Diagnostic| {
        let own = error.path().map(Path::to_owned).into_iter().collect();
        unreadable.push(Finding { own, used: Vec::new(), diagnostics: vec![error] });
    };
    for path in paths {
        match Kind::of(path, files) {
            Ok(Kind::Shader | Kind::Preset) => named.push(path.clone()),
            Ok(Kind::Model | Kind::Image) => files.open(path, u64::MAX).err().into_iter().for_each(&mut fail),
            Ok(Kind::Folder) => match walk(path, files) {
                Ok(inside) => found.extend(inside),
                Err(error) => fail(error),
            },
            Err(error) => fail(error),
        }
    }
    (named, found, unreadable)
}

fn walk(folder: &Path, files: &Files) -> Result<Vec<PathBuf>, Diagnostic> {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter();
    let mut found = Vec::new();
    for entry in entries.filter_entry(|entry| entry.depth() == 0 || !is_skipped(entry.path())) {
        let entry =
            entry.map_err(|error| Diagnostic::error(format!("cannot read the folder: {error}")).in_file(folder))?;
        let (is_folder, path) = (entry.file_type().is_dir(), entry.into_path());
        let is_wanted = match Kind::by_name(&path) {
            _ if is_folder => false,
            Some(Kind::Preset) => is_preset(&path, files),
            kind => kind == Some(Kind::Shader),
        };
        found.extend(is_wanted.then_some(path));
    }
    match found.is_empty() {
        true => Err(Diagnostic::error("the folder holds no shader or preset").in_file(folder)),
        false => Ok(found),
    }
}

/// The pairs among `paths`, and the stages that are left alone.
fn programs(paths: &[PathBuf], files: &Files) -> Vec<Subject> {
    let requests = shader::pair_stages(paths, files);
    let paired: HashSet<_> = requests.iter().filter_map(|request| request.vertex.clone()).collect();
    let is_lone = |path: &&PathBuf| !paired.contains(*path) && shader::stage_of(path, files) == Some(FileStage::Vertex);
    let subject = |request: Request| {
        if request.vertex.is_some() { Subject::Pair(request) } else { Subject::Fragment(request.fragment) }
    };
    requests.into_iter().map(subject).chain(paths.iter().filter(is_lone).cloned().map(Subject::Vertex)).collect()
}

impl Subject {
    fn files(&self) -> Vec<PathBuf> {
        match self {
            Self::Pair(request) => request.vertex.iter().chain([&request.fragment]).cloned().collect(),
            Self::Preset(path) | Self::Fragment(path) | Self::Vertex(path) => vec![path.clone()],
        }
    }

    fn check(&self, compiler: &Arc<Compiler>) -> Finding {
        let (files, own) = (Files::default(), self.files());
        let selection = Selection { paths: own.clone(), preset: None };
        let compile = |request: &Request| compiler.compile(request, &files).map(Arc::new);
        let compiled: Result<Vec<Arc<Program>>, _> = match self {
            Self::Preset(_) => Loader::new(compiler.clone())
                .open(&selection, &files, |preset| Ok(preset.clone()))
                .map(|(project, _)| project.assets.programs.values().cloned().collect()),
            Self::Pair(request) => compile(request).map(|program| vec![program]),
            Self::Fragment(_) => selection.open(&files).map_err(Vec::from).and_then(|(preset, _)| {
                preset.passes.iter().map(Some).chain([None]).map(|pass| compile(&preset.request(pass))).collect()
            }),
            Self::Vertex(path) => {
                let diagnostics = compiler.check_vertex(path, &files).unwrap_or_else(|errors| errors);
                return Finding { own, used: files.inputs().paths().map(Path::to_owned).collect(), diagnostics };
            }
        };
        match compiled {
            Ok(programs) => Finding {
                own,
                used: programs
                    .iter()
                    .flat_map(|program| &program.sources)
                    .map(|file| files::absolute(&file.path))
                    .collect(),
                diagnostics: programs.iter().flat_map(|program| program.warnings.clone()).collect(),
            },
            Err(diagnostics) => Finding { own, used: Vec::new(), diagnostics },
        }
    }
}

impl Report {
    fn new<'a>(checked: impl Iterator<Item = &'a PathBuf>, findings: Vec<Finding>) -> Self {
        let status = |diagnostic: &Diagnostic| if diagnostic.is_error() { Status::Error } else { Status::Warning };
        let mut statuses = HashMap::new();
        let mut raise = |path: &Path, status: Status| {
            let worst = statuses.entry(files::absolute(path)).or_insert(status);
            *worst = status.max(*worst);
        };
        for finding in &findings {
            let worst = finding.diagnostics.iter().map(status).max().unwrap_or(Status::Ok);
            finding.own.iter().for_each(|path| raise(path, worst));
            finding.used.iter().for_each(|path| raise(path, Status::Ok));
            for diagnostic in &finding.diagnostics {
                diagnostic.path().into_iter().for_each(|path| raise(path, status(diagnostic)));
            }
        }
        let listed = checked.cloned().chain(findings.iter().flat_map(|finding| finding.own.clone()));
        let listed: IndexMap<_, _> = listed.map(|path| (files::absolute(&path), path)).collect();
        let files =
            listed.into_iter().map(|(key, path)| (path, statuses.get(&key).copied().unwrap_or(Status::Skipped)));
        let diagnostics = findings.into_iter().flat_map(|finding| finding.diagnostics);
        let diagnostics: IndexMap<_, _> = diagnostics.map(|diagnostic| (diagnostic.to_string(), diagnostic)).collect();
        Self { files: files.collect(), diagnostics: diagnostics.into_values().collect() }
    }

    pub fn passed(&self) -> bool {
        !self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// A line for each file, and the totals.
    pub fn table(&self) -> String {
        let line = |(path, status): &(PathBuf, Status)| {
            format!("{:<8}{}\n", format!("{status:?}").to_lowercase(), path.display())
        };
        let failed = self.files.iter().filter(|(_, status)| *status == Status::Error).count();
        format!("{}{} checked, {failed} with errors", self.files.iter().map(line).collect::<String>(), self.files.len())
    }

    pub fn json(&self) -> String {
        let file = |(path, status): &(PathBuf, Status)| json!({ "path": path.to_string_lossy(), "status": status });
        let diagnostic = |diagnostic: &Diagnostic| {
            let at = diagnostic.location();
            json!({
                "path": diagnostic.path().map(Path::to_string_lossy),
                "line": at.map(|at| at.line),
                "column": at.map(|at| at.column),
                "length": at.map(|at| at.length),
                "severity": diagnostic.severity,
                "message": diagnostic.message,
                "help": diagnostic.help,
            })
        };
        let (files, diagnostics) = (self.files.iter().map(file), self.diagnostics.iter().map(diagnostic));
        format!(
            "{:#}",
            json!({ "ok": self.passed(), "files": Vec::from_iter(files), "diagnostics": Vec::from_iter(diagnostics) })
        )
    }
}
