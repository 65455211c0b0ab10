//! Judge profiles: each site's compiler, limits and supplied crates.
//!
//! The built-in profiles are in `scripts/judges/profiles.toml`, which documents the keys. A workspace's
//! `[workspace.metadata.judges]` adds profiles, and overrides individual keys of the built-in ones.

use super::settings::{CompareMode, Settings};
use crate::process::{Limits, MEGABYTE};
use crate::syntax::cfg::{CfgScope, CfgSet};
use crate::util::diagnostics::emit_note;
use crate::util::error::fail;
use crate::util::files;
use crate::workspace::root::Workspace;
use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::{Map, Value};
use std::path::PathBuf;
use toml_edit::{DocumentMut, Table};
use url::Url;

const BUILT_IN_PROFILES: &str = include_str!("../../../judges/profiles.toml");
/// Each judge's name, and its supplied crates in the format of a `[dependencies]` table.
const BUILT_IN_CRATE_LISTS: [(&str, &str); 4] = [
    ("atcoder", include_str!("../../../judges/atcoder.toml")),
    ("cses", include_str!("../../../judges/cses.toml")),
    ("dmoj", include_str!("../../../judges/dmoj.toml")),
    ("yukicoder", include_str!("../../../judges/yukicoder.toml")),
];

/// How one judge builds and runs submissions. The default profile represents an unknown judge.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct JudgeProfile {
    /// Lowercase, and empty for the default profile.
    #[serde(skip)]
    pub name: String,
    pub language: Language,
    /// The compiler version, such as `1.89`.
    pub rustc: Option<String>,
    /// The supported editions. Empty means any edition.
    #[serde(rename = "edition", deserialize_with = "deserialize_editions")]
    pub editions: Vec<String>,
    /// A file that lists the supplied crates in the format of a `[dependencies]` table.
    crates: Option<PathBuf>,
    /// Additional rustc flags, passed after the tool's own.
    pub flags: Vec<String>,
    /// In MB.
    output_limit: Option<u32>,
    /// Whether the address space is limited to the problem's memory limit plus the margin.
    cap_address_space: bool,
    /// In MB.
    address_space_margin: u32,
    /// Whether allocated non-stack memory, touched or not, is limited to the problem's memory limit.
    cap_data: bool,
    unlimited_stack: bool,
    pub forbids_threads: bool,
    /// The comparison mode for problems that do not set one.
    pub compare: Option<CompareMode>,
    pub ignore_case: bool,
    /// Whether the judge runs programs on Windows.
    pub windows: bool,
    max_bytes: Option<usize>,
    max_chars: Option<usize>,
    /// A message for users of this judge.
    notice: Option<String>,
}

/// The language that a judge accepts bundles in.
#[derive(Clone, Copy, Default, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    #[default]
    Rust,
    JavaScript,
}

impl Language {
    /// Returns the extension of this language's source files, without a dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Rust => "rs",
            Self::JavaScript => "js",
        }
    }
}

impl JudgeProfile {
    /// Returns the profile of the Rust judge that the `site` or `url` in `settings` identifies, if there is one.
    pub fn from_settings(workspace: &Workspace, settings: &Settings) -> Result<Option<Self>> {
        let profiles = load_profile_table(workspace)?;
        let mut names =
            list_site_names(settings).into_iter().map(|name| normalize_site_name(&name));
        let Some(name) = names.find(|name| profiles.contains_key(name)) else { return Ok(None) };
        let profile = Self::from_name(workspace, &name)?;
        Ok((profile.language == Language::Rust).then_some(profile))
    }

    /// Returns the profile called `name`, ignoring case, or an error that lists the available profiles.
    pub fn from_name(workspace: &Workspace, name: &str) -> Result<Self> {
        let profiles = load_profile_table(workspace)?;
        let entry = profiles.get(&name.to_lowercase()).with_context(|| {
            let names = profiles.keys().map(String::as_str).collect::<Vec<_>>().join(", ");
            format!("there is no judge {name:?}; the judges are {names}; add others to [workspace.metadata.judges] in Cargo.toml")
        })?;
        let profile = Self::deserialize(entry)
            .with_context(|| format!("Cargo.toml: [workspace.metadata.judges]: {name}"))?;
        Ok(Self { name: name.to_lowercase(), ..profile })
    }

    /// Returns the editions that the judge supports, with `preferred` first if it is among them.
    ///
    /// A profile that lists no editions supports any, so only `preferred` is returned.
    pub fn list_editions_preferring<'a>(&'a self, preferred: &'a str) -> Vec<&'a str> {
        if self.editions.is_empty() {
            return vec![preferred];
        }
        let mut editions: Vec<&str> = self.editions.iter().map(String::as_str).collect();
        editions.sort_by_key(|&edition| edition != preferred);
        editions
    }

    /// Whether this profile describes a specific judge, unlike the default profile.
    pub fn is_known(&self) -> bool {
        !self.name.is_empty()
    }

    /// Returns the known `cfg` options of the judge's build of a bundle: those that `--cfg` sets in
    /// `flags` are enabled, and `debug_assertions`, `test`, `doc` and features are unset.
    pub fn to_cfg_set(&self) -> CfgSet {
        let cfg_flags = self.flags.windows(2).filter(|pair| pair[0] == "--cfg");
        CfgSet {
            enabled: cfg_flags.map(|pair| pair[1].clone()).collect(),
            disabled: ["debug_assertions".to_owned()].into(),
            scope: CfgScope::OwnLibrary,
            ..CfgSet::default()
        }
    }

    /// Emits the profile's `notice` as a note, if it has one.
    pub fn emit_notice(&self) {
        if let Some(notice) = &self.notice {
            emit_note(notice);
        }
    }

    /// Returns the process limits that this judge applies to a problem with these `settings`.
    pub fn get_limits(&self, settings: &Settings) -> Limits {
        let limits = settings.to_limits();
        let to_bytes = |megabytes: u32| u64::from(megabytes) * MEGABYTE;
        Limits {
            output: self.output_limit.map_or(limits.output, to_bytes),
            address_space: self
                .cap_address_space
                .then_some(limits.memory + to_bytes(self.address_space_margin)),
            data: self.cap_data.then_some(limits.memory),
            has_unlimited_stack: self.unlimited_stack,
            ..limits
        }
    }

    /// Returns the crates that the judge supplies as a `[dependencies]` table, from the `crates` file or a built-in list.
    pub fn load_supplied_crates(&self, workspace: &Workspace) -> Result<Table> {
        let parse_table =
            |text: &str| -> Result<Table> { Ok(text.parse::<DocumentMut>()?.into_table()) };
        if let Some(path) = &self.crates {
            return files::read_source(&workspace.root.join(path))
                .and_then(|text| parse_table(&text))
                .with_context(|| format!("{}'s crates, in {}", self.name, path.display()));
        }
        match BUILT_IN_CRATE_LISTS.iter().find(|(judge, _)| *judge == self.name) {
            Some((_, text)) => parse_table(text),
            None => Ok(Table::new()),
        }
    }

    /// Fails if the bundle `text` exceeds the judge's size limit in bytes or characters.
    pub fn check_size(&self, text: &str) -> Result<()> {
        let sizes = [
            (text.len(), self.max_bytes, "bytes"),
            (text.chars().count(), self.max_chars, "characters"),
        ];
        for (size, limit, unit) in sizes {
            if let Some(limit) = limit.filter(|&limit| size > limit) {
                fail!("the bundle has {size} {unit}, over {}'s limit of {limit}", self.name);
            }
        }
        Ok(())
    }
}

/// Returns all profiles by name: the built-in ones, merged key by key with those of `workspace`.
fn load_profile_table(workspace: &Workspace) -> Result<Map<String, Value>> {
    let mut profiles: Map<String, Value> = toml_edit::de::from_str(BUILT_IN_PROFILES)?;
    for (name, user_profile) in
        workspace.metadata["judges"].as_object().cloned().unwrap_or_default()
    {
        match (profiles.entry(name).or_insert(Value::Null), user_profile) {
            (Value::Object(keys), Value::Object(overrides)) => keys.extend(overrides),
            (profile, replacement) => *profile = replacement,
        }
    }
    Ok(profiles)
}

/// Returns the names that may identify the problem's judge, in order of precedence: the `site`
/// setting, the original judge in a Virtual Judge URL and, if `site` is empty, the URL's
/// second-level domain.
fn list_site_names(settings: &Settings) -> Vec<String> {
    let mut names = vec![settings.site.clone()];
    // The base has no host, and makes a scheme-relative URL such as `//atcoder.jp/…` valid.
    let Ok(url) = Url::parse("file:///").and_then(|base| base.join(&settings.url)) else {
        return names;
    };
    let host = url.host_str().unwrap_or_default();
    // Virtual Judge forwards submissions to the original judge, which `/problem/JUDGE-ID` names.
    if host.starts_with("vjudge.")
        && let Some((_, problem_id)) = url.path().split_once("/problem/")
        && let Some((original_judge, _)) = problem_id.split_once('-')
    {
        names.push(original_judge.to_owned());
    }
    if settings.site.is_empty()
        && let Some(second_level_domain) = host.rsplit('.').nth(1)
    {
        names.push(second_level_domain.to_owned());
    }
    names
}

/// Converts a site's name from Competitive Companion, or its domain label, to a profile name.
fn normalize_site_name(site_name: &str) -> String {
    let name = site_name.to_lowercase().replace(' ', "-");
    match name.as_str() {
        "acmicpc" => "boj".to_owned(),
        "gym" => "codeforces".to_owned(),
        "yosupo" => "library-checker".to_owned(),
        _ if name.starts_with("baekjoon") => "boj".to_owned(),
        _ => name,
    }
}

/// Deserializes the `edition` key, which is one string or a list of strings.
fn deserialize_editions<'de, D: serde::Deserializer<'de>>(
    input: D,
) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "`edition` must be a string or a list of strings")]
    enum Editions {
        Single(String),
        List(Vec<String>),
    }
    Ok(match Editions::deserialize(input)? {
        Editions::Single(edition) => vec![edition],
        Editions::List(editions) => editions,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::workspace::test_support::TestWorkspace;

    /// Returns the name of the detected profile, or an empty string.
    fn detect_judge(site: &str, url: &str) -> String {
        let settings =
            Settings { site: site.to_owned(), url: url.to_owned(), ..Settings::default() };
        let profile =
            JudgeProfile::from_settings(&TestWorkspace::new("").open_workspace(), &settings);
        profile.unwrap().unwrap_or_default().name
    }

    fn load_profile(user_profiles: &str, name: &str) -> Result<JudgeProfile> {
        let fixture = TestWorkspace::new(&format!("[workspace.metadata.judges]\n{user_profiles}"));
        JudgeProfile::from_name(&fixture.open_workspace(), name)
    }

    #[test]
    fn url_identifies_judge() {
        for (url, expected) in [
            ("https://atcoder.jp/contests/abc300/tasks/abc300_a", "atcoder"),
            ("https://m1.codeforces.com:443/contest/1/problem/A", "codeforces"),
            ("http://www.ACMICPC.net/problem/1000", "boj"),
            ("//judge.yosupo.jp/problem/aplusb", "library-checker"),
            ("https://example.com/atcoder.jp", ""),
            ("not a URL", ""),
        ] {
            assert_eq!(detect_judge("", url), expected, "{url}");
        }
    }

    #[test]
    fn site_takes_precedence_over_host() {
        assert_eq!(detect_judge("Baekjoon Online Judge", "https://atcoder.jp/"), "boj");
        assert_eq!(detect_judge("Unknown", "https://atcoder.jp/"), "");
    }

    #[test]
    fn virtual_judge_resolves_to_original_judge() {
        assert_eq!(
            detect_judge("Virtual Judge", "https://vjudge.net/problem/Gym-100001A"),
            "codeforces"
        );
    }

    #[test]
    fn javascript_judge_is_not_detected_from_settings() {
        assert_eq!(detect_judge("Programmers", ""), "");
    }

    #[test]
    fn built_in_profiles_and_crate_lists_are_valid() {
        let fixture = TestWorkspace::new("");
        let workspace = fixture.open_workspace();
        for name in load_profile_table(&workspace).unwrap().keys() {
            let crates =
                JudgeProfile::from_name(&workspace, name).unwrap().load_supplied_crates(&workspace);
            let has_crate_list = BUILT_IN_CRATE_LISTS.iter().any(|(judge, _)| judge == name);
            assert_eq!(!crates.unwrap().is_empty(), has_crate_list, "{name}");
        }
    }

    #[test]
    fn user_profile_overrides_only_its_keys() {
        let profile = load_profile("atcoder = { rustc = '1.70' }", "AtCoder").unwrap();
        assert_eq!(profile.rustc.unwrap(), "1.70");
        assert_eq!(profile.flags, ["--cfg", "atcoder"]);
    }

    #[test]
    fn invalid_profile_error_names_its_location() {
        assert_eq!(
            format!("{:#}", load_profile("custom = { edition = 2021 }", "custom").err().unwrap()),
            "Cargo.toml: [workspace.metadata.judges]: custom: `edition` must be a string or a list of strings"
        );
    }

    #[test]
    fn preferred_edition_is_first_if_supported() {
        let profile = load_profile("custom = { edition = ['2021', '2024'] }", "custom").unwrap();
        assert_eq!(profile.list_editions_preferring("2024"), ["2024", "2021"]);
        assert_eq!(profile.list_editions_preferring("2018"), ["2021", "2024"]);
        assert_eq!(JudgeProfile::default().list_editions_preferring("2018"), ["2018"]);
    }

    #[test]
    fn character_limit_does_not_count_bytes() {
        let profile = load_profile("custom = { max-chars = 2 }", "custom").unwrap();
        profile.check_size("éé").unwrap();
        let error = profile.check_size("abc").unwrap_err();
        assert_eq!(error.to_string(), "the bundle has 3 characters, over custom's limit of 2");
    }

    #[test]
    fn margin_applies_to_address_space_but_not_data() {
        let limits = load_profile("", "dmoj").unwrap().get_limits(&Settings::default());
        assert_eq!(
            (limits.address_space, limits.data),
            (Some(320 * MEGABYTE), Some(256 * MEGABYTE))
        );
    }
}
