package engine

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
	"github.com/facetgen/facet/runtime/wait"
)

// wording finishes the text that leaves the engine. It hides secrets, since clouds quote the values
// that they refuse, and spells each ${path} as the front end does.
type wording struct {
	fields  *resource.Object
	naming  resource.Naming
	secrets []resource.Value
}

func (e *Engine) wordingFor(req Request, live *lifecycle.Live) wording {
	w := wording{fields: e.descriptor.Spec, naming: req.Naming, secrets: []resource.Value{req.Spec, req.Previous}}
	if live != nil {
		w.secrets = append(w.secrets, live.Spec, live.Outputs)
	}
	return w
}

func (s *stepper) finishText(text string) string { return s.wordingFor(s.req, s.out.Live).text(text) }

func (s *stepper) finishDiagnoses(all []wait.Diagnosis) []wait.Diagnosis {
	return s.wordingFor(s.req, s.out.Live).diagnoses(all)
}

var placeholder = regexp.MustCompile(`\$\{([^{}]+)\}`)

func (w wording) text(text string) string {
	for _, v := range w.secrets {
		text = scrubbed(text, v)
	}
	return placeholder.ReplaceAllStringFunc(text, func(match string) string {
		path, err := resource.ParsePath(match[2 : len(match)-1])
		if err != nil || w.fields.Field(path[0].Key) == nil {
			return match // the user's or the cloud's own text, such as a policy's variable
		}
		return w.fields.ExportPath(w.naming, path).String()
	})
}

func (w wording) texts(all []string) []string {
	var worded []string
	for _, text := range all {
		worded = appendNew(worded, w.text(text))
	}
	return worded
}

func (w wording) diagnoses(all []wait.Diagnosis) []wait.Diagnosis {
	all = slices.Clone(all)
	for i, d := range all {
		all[i].Cause, all[i].Fix, all[i].Evidence = w.text(d.Cause), w.text(d.Fix), w.texts(d.Evidence)
	}
	return all
}

func (w wording) observation(seen wait.Observation) wait.Observation {
	seen.Message, seen.Diagnoses, seen.Warnings = w.text(seen.Message), w.diagnoses(seen.Diagnoses), w.texts(seen.Warnings)
	return seen
}

// error also rewords the typed causes in place, since front ends print their parts.
func (w wording) error(err error) error {
	if err == nil {
		return nil
	}
	if failed, ok := errors.AsType[*lifecycle.FailedError](err); ok {
		failed.Message, failed.Diagnoses = w.text(failed.Message), w.diagnoses(failed.Diagnoses)
	}
	if late, ok := errors.AsType[*lifecycle.TimeoutError](err); ok {
		late.Message, late.Diagnoses = w.text(late.Message), w.diagnoses(late.Diagnoses)
	}
	if message := w.text(err.Error()); message != err.Error() {
		return &rewordedError{message: message, cause: err}
	}
	return err
}

type rewordedError struct {
	message string
	cause   error
}

func (e *rewordedError) Error() string { return e.message }

func (e *rewordedError) Unwrap() error { return e.cause }

func scrubbed(message string, v resource.Value) string {
	const shortest = 4 // a shorter one would blot out ordinary words
	if !v.HasSecret() {
		return message
	}
	if text := v.AsString(); len(text) >= shortest {
		return strings.ReplaceAll(message, text, v.String())
	}
	for _, item := range v.Items() {
		message = scrubbed(message, item)
	}
	for _, item := range v.Entries() {
		message = scrubbed(message, item)
	}
	return message
}

func appendNew(list []string, items ...string) []string {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

func (s *stepper) warnf(format string, args ...any) {
	s.out.Warnings = appendNew(s.out.Warnings, fmt.Sprintf(format, args...))
}

// field returns the placeholder that [wording] spells.
func field(path resource.Path) string { return "${" + path.String() + "}" }

// interrupted adds what was last seen to a context's error.
func interrupted(err error, w *work) error {
	if w == nil || w.Message == "" {
		return err
	}
	return fmt.Errorf("%w; last seen: %s", err, (&lifecycle.FailedError{Message: w.Message, Diagnoses: w.Diagnoses}).Error())
}

// The codes of the engine's own diagnoses, which are also codes of errors.
const (
	codeOvertaken = "overtaken"
	codeMayExist  = "may-exist"
)

const codeFailed = "failed"

// Code names the kind of an error for programs. The names are stable.
func Code(err error) string {
	failed, isFailure := errors.AsType[*lifecycle.FailedError](err)
	switch {
	case err == nil:
		return ""
	case is[*resource.ValidationError](err):
		return "invalid-spec"
	case is[*lifecycle.PlaceError](err):
		return "wrong-place"
	case is[*lifecycle.ConflictError](err), errors.Is(err, lifecycle.ErrExists):
		return "conflict"
	case is[*lifecycle.ReplaceError](err):
		return "needs-replacement"
	case isFailure && len(failed.Diagnoses) > 0 && slices.Contains([]string{codeOvertaken, codeMayExist}, failed.Diagnoses[0].Code):
		return failed.Diagnoses[0].Code
	case isFailure:
		return codeFailed
	case errors.Is(err, context.DeadlineExceeded):
		return "timeout"
	case errors.Is(err, context.Canceled):
		return "interrupted"
	case errors.Is(err, lifecycle.ErrNotFound):
		return "not-found"
	case errors.Is(err, errors.ErrUnsupported):
		return "unsupported"
	case isRetryable(err):
		return "unavailable"
	default:
		return "refused"
	}
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}
