package ctl_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/facetgen/facet/internal/testkit/foldertest"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/wait"
)

func TestARecordShowsWhatWasRemovedAndWhatIsWriteOnly(t *testing.T) {
	withAndWithoutOwners(t, func(t *testing.T, s *safes) {
		s.run("apply STATE", safe("a", "color: red, alarm: loud, keys: [bob], combination: first-secret"), 0, "create a")
		s.run("apply STATE", safe("a", "combination: first-secret"), 0, "update a", "color has left the manifest, but keeps its value")
		if got := s.all["a"].Spec; got.Get("color").AsString() != "red" || got.Get("alarm").AsString() != "off" || got.Get("keys").Len() > 0 {
			t.Errorf("got %s", got)
		}
		before := s.stateText()
		if said := s.run("apply STATE", safe("a", "combination: first-secret"), 0, "", "unchanged"); strings.Contains(said, "warning") || s.stateText() != before {
			t.Errorf("an apply with no change warned, or changed the file:\n%s%s", said, s.stateText())
		}
		s.run("apply STATE", safe("a", "combination: second-secret"), 0, "update a")
		if got := s.all["a"].Spec.Get("combination").AsString(); got != "second-secret" {
			t.Errorf("the combination is %q", got)
		}
		s.run("delete STATE --yes", safe("a", ""), 0, "delete a")
		if strings.Contains(s.stateText(), "BankSafe") {
			t.Errorf("the entry is left:\n%s", s.stateText())
		}
	})
}

func TestWithoutARecordTheLimitsAreSaid(t *testing.T) {
	s := newSafes(t, false)
	s.run("apply", safe("a", "color: red, combination: first-secret"), 0, "create a", "--state")
	s.run("apply", safe("a", ""), 1, "", "--state")
	s.run("apply", safe("a", "id: a, combination: second-secret"), 0, "", "combination cannot be compared")
	const dies = "If this run dies between the deletion and the creation"
	s.run("plan", safe("a", "id: a, metal: tin"), 0, "", `= color: "red"  (carried over)`, dies)
	if said := s.run("plan STATE", safe("a", "id: a, metal: tin"), 0, ""); strings.Contains(said, dies) {
		t.Error(said)
	}
}

func TestTheIntentIsStoredBeforeEachWriteAndNoSecretIs(t *testing.T) {
	s := newSafes(t, false)
	intents := map[string]string{"create a": `"creation"`, "update a": `"attempts"`, "delete a": `"retire"`}
	s.beforeWrite = func(write string) error {
		if text := s.stateText(); !strings.Contains(text, intents[write]) || strings.Contains(text, "-secret") {
			t.Errorf("before %s, the file is:\n%s", write, text)
		}
		return nil
	}
	s.run("apply STATE", safe("a", "combination: first-secret, contents: gold-secret"), 0, "create a")
	s.run("apply STATE", safe("a", "combination: second-secret"), 0, "update a")
	s.run("apply STATE --yes", safe("a", "combination: second-secret, metal: tin"), 0, "delete a, create a")
	if strings.Contains(s.stateText(), "-secret") {
		t.Error(s.stateText())
	}
}

func TestNothingIsWrittenToTheCloudIfTheIntentCannotBeStored(t *testing.T) {
	s := newSafes(t, true)
	foldertest.Must(t, os.MkdirAll(filepath.Join(s.dir, ".state.json.new", "in the way"), 0o777))
	s.run("apply STATE --format json", safe("a", ""), 1, "", "cannot write the state file", `"code": "bad-state"`)
	s.run("apply --state DIR/missing/state.json", safe("a", ""), 1, "", "cannot lock the state file")
	s.run("apply --state DIR", safe("a", ""), 1, "", "not a regular file")
}

func TestPlanAndWaitWriteNoFile(t *testing.T) {
	s := newSafes(t, true)
	s.run("apply", safe("a", ""), 0, "create a")
	s.run("plan STATE --prune", safe("a", ""), 0, "", "does not exist yet")
	s.run("wait STATE", safe("a", ""), 0, "", "BankSafe/a is steady")
	if files, _ := os.ReadDir(s.dir); len(files) > 0 {
		t.Errorf("left %v", files)
	}
}

func TestTheStateFileMayBeNamedByAVariableAndLieAmongTheManifests(t *testing.T) {
	s := newSafes(t, false)
	t.Setenv("FACET_STATE", s.state)
	foldertest.Must(t, os.WriteFile(filepath.Join(s.dir, "a.yaml"), []byte(safe("a", "")), 0o666))
	s.run("apply -f DIR", "", 0, "create a")
	s.run("apply -f DIR", "", 0, "", "unchanged")
	s.run("wait -f DIR", "", 0, "", "is steady")
	s.run("wait BankSafe a", "", 0, "", "is steady")
	s.run("apply --state=", safe("a", ""), 1, "", "has no owner")
}

func TestASecondRunWaitsForTheStateFile(t *testing.T) {
	s := newSafes(t, true)
	s.beforeWrite = func(string) error {
		status, stdout, stderr := s.attempt("apply STATE --timeout 60ms --format json", safe("b", ""))
		if status != 1 || !strings.Contains(stdout, `"code": "state-locked"`) || !strings.Contains(stderr, "Waiting for another run") {
			t.Errorf("status %d:\n%s%s", status, stderr, stdout)
		}
		if status, _, stderr := s.attempt("plan STATE", safe("b", "")); status != 0 {
			t.Errorf("a plan needs no lock, but: %s", stderr)
		}
		return nil
	}
	s.run("apply STATE", safe("a", ""), 0, "create a")
	s.beforeWrite = nil
	s.run("apply STATE", safe("b", ""), 0, "create b")
}

func TestPrune(t *testing.T) {
	withAndWithoutOwners(t, func(t *testing.T, s *safes) {
		s.run("apply STATE", safe("m", "")+safe("z", "")+safe("kept", "")+safe("stays", ""), 0, "create m, create z, create kept, create stays")
		s.run("apply STATE", safe("a", "")+safe("kept", "terminationPolicy: DoNotTerminate"), 0, "create a")
		s.run("plan STATE --check", safe("stays", ""), 0, "")
		s.run("plan STATE --check --prune", safe("stays", ""), 1, "", "Plan: 1 to release, 3 to delete.")
		s.run("apply STATE --prune", safe("stays", ""), 1, "", "delete 3 resources", "--yes")
		s.run("apply STATE --prune --yes", "# nothing\n", 1, "", "there is no manifest")

		s.beforeWrite = refusing("create new")
		s.run("apply STATE --prune --yes --format json", safe("stays", "")+safe("new", ""), 1, "", `"code": "skipped"`, `"pruned": true`)
		s.beforeWrite = refusing("delete z")
		released := map[bool]string{true: ", update kept"}[s.recordsOwner]
		s.run("apply STATE --prune --yes", safe("stays", "color: red"), 1, "update stays, delete a"+released, "BankSafe/m: not pruned")
		s.beforeWrite = nil
		s.run("apply STATE --prune --yes", safe("stays", "color: red"), 0, "delete z, delete m")
		s.run("plan STATE --check --prune", safe("stays", "color: red"), 0, "", "No changes")
		s.expectLeft("kept stays")
	})
}

func TestANamespaceScopesOwnersAndPruning(t *testing.T) {
	s := newSafes(t, true)
	s.run("apply STATE -n staging", safe("a", "")+safe("b", ""), 0, "create a, create b", "for 2 owners in the namespace staging")
	s.run("apply STATE -n live", safe("c", ""), 0, "create c", "for the owner live/BankSafe/c")
	s.run("apply -n live", safe("a", ""), 1, "", `belongs to "staging/BankSafe/a"`)
	s.run("apply -n live", renamed(safe("a", ""), "a, namespace: staging"), 1, "", "<stdin>:4:", "[other-namespace]")
	s.run("apply STATE -n staging --prune --yes", renamed(safe("a", ""), "a, namespace: staging"), 0, "delete b")
	s.run("delete STATE --prune --yes", renamed(safe("a", ""), "a, namespace: staging"), 0, "delete a, delete c")
}

func TestARenamedManifestKeepsItsResource(t *testing.T) {
	for _, first := range []string{"apply STATE --prune", "apply STATE"} {
		withAndWithoutOwners(t, func(t *testing.T, s *safes) {
			s.run("apply STATE", safe("a", ""), 0, "create a")
			s.run(first, renamed(safe("a", "id: a"), "b"), 0, map[bool]string{true: "update a"}[s.recordsOwner])
			s.run("apply STATE --prune --yes", safe("other", "")+renamed(safe("a", ""), "b"), 0, "create other")
			if text := s.stateText(); strings.Contains(text, `"name": "a"`) {
				t.Errorf("the old entry is left:\n%s", text)
			}
		})
	}
}

func TestPruningAnUnfinishedCreationSparesWhatTookItsName(t *testing.T) {
	s := newSafes(t, false)
	var intent string
	s.beforeWrite = func(write string) error {
		intent = s.stateText()
		return refusing(write)(write)
	}
	s.run("apply STATE", safe("a", ""), 1, "")
	s.beforeWrite = nil
	foldertest.Must(t, os.WriteFile(s.state, []byte(intent), 0o600)) // as if the run had been killed before its call
	s.run("apply STATE --prune --yes", renamed(safe("a", ""), "b"), 0, "create a", "a goes to BankSafe/b")
	s.expectLeft("a")
}

func TestAnEntryWhoseResourceWasTakenOverDoesNotBlock(t *testing.T) {
	const warning = "a has been taken over by default/BankSafe/thief"
	for _, tc := range []struct{ line, manifest, writes string }{
		{"apply STATE --prune", safe("b", ""), "create b"},
		{"apply STATE", renamed(safe("b", ""), "a"), "create b"},
		{"delete STATE", renamed(safe("b", ""), "a"), ""},
	} {
		s := newSafes(t, true)
		s.run("apply STATE", safe("a", ""), 0, "create a")
		s.run("apply", renamed(safe("a", "id: a"), "thief"), 0, "update a")
		s.run("apply STATE", safe("a", ""), 1, "", "belongs to")
		s.run(tc.line, tc.manifest, 0, tc.writes, warning)
		if said := s.run(tc.line, tc.manifest, 0, ""); strings.Contains(said, warning) || s.all["a"].Owner != "default/BankSafe/thief" {
			t.Errorf("%s: the entry is left, or the safe is not:\n%s", tc.line, said)
		}
	}
}

func TestEachErrorHasACodeInJSON(t *testing.T) {
	for _, tc := range []struct{ line, manifest, code string }{
		{"plan --prune", safe("a", ""), "usage"},
		{"plan -n Not_One", safe("a", ""), "usage"},
		{"plan", safe("a", "colour: red"), "invalid-input"},
		{"plan -f DIR/missing.yaml", "", "invalid-input"},
		{"plan --state DIR", safe("a", ""), "bad-state"},
		{"delete", safe("a", ""), "not-confirmed"},
		{"apply", renamed(safe("a", ""), "b"), "conflict"},
		{"apply --yes", safe("a", "metal: tin, updatePolicy: DoNotDestroy"), "needs-replacement"},
		{"get BankSafe b", "", "not-found"},
		{"wait", safe("b", ""), "not-found"},
		{"wait", safe("a", "color: blue"), "failed"},
		{"list BankSafe", "", "unsupported"},
		{"apply", safe("a", "color: blue"), "refused"},
	} {
		s := newSafes(t, true)
		s.run("apply", safe("a", "color: red, metal: iron"), 0, "create a")
		s.beforeWrite = refusing("update a")
		type failure struct{ Error, Code string }
		var got struct {
			failure
			Resources []failure
		}
		status, stdout, _ := s.attempt(tc.line+" --format json", tc.manifest)
		foldertest.Must(t, json.Unmarshal([]byte(stdout), &got))
		if got.Code == "" && len(got.Resources) == 1 {
			got.failure = got.Resources[0]
		}
		if status == 0 || got.Code != tc.code || got.Error == "" {
			t.Errorf("%s: status %d, want the code %s:\n%s", tc.line, status, tc.code, stdout)
		}
	}
}

func TestADiagnosisNeverShowsASecret(t *testing.T) {
	s := newSafes(t, true)
	s.beforeWrite = func(string) error {
		return &lifecycle.FailedError{Message: "first-secret is too short", Diagnoses: []wait.Diagnosis{
			{Code: "weak", Cause: "It is easy to guess", Evidence: []string{"the cloud refused first-secret"}},
		}}
	}
	for _, line := range []string{"apply STATE", "apply STATE --format json"} {
		if said := s.run(line, safe("a", "combination: first-secret"), 1, "", "the cloud refused (secret)"); strings.Contains(said+s.stateText(), "first-secret") {
			t.Error(said, s.stateText())
		}
	}
}
