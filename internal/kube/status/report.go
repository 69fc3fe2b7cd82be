// Package status runs the parts of a sync, and turns what they return into conditions and events.
package status

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/dbwright/dbwright/internal/kube"
	"github.com/dbwright/dbwright/internal/kube/apply"
)

// Reasons that every kind uses.
const (
	ReasonSynced         = "Synced"
	ReasonInvalidSpec    = "InvalidSpec"
	ReasonResourceExists = "ErrResourceExists"
	ReasonRefused        = "Refused"
	ReasonSecretMissing  = "SecretMissing"
	ReasonSecretInvalid  = "SecretInvalid"
	// ReasonWaiting is for a passing state, or one that another condition explains. It makes no event.
	ReasonWaiting = "Waiting"
	ReasonFailed  = "SyncFailed"
	// ReasonRestoring is for a restore that goes well. It makes no event either.
	ReasonRestoring = "Restoring"
	// These are for planned work that goes well. They make no Warning, but one comes if another reason follows.
	ReasonUpdating      = "Updating"
	ReasonSwitchingOver = "SwitchingOver"
	// ReasonSettling is for a resource that was Ready and still serves, while it takes up a change that is not
	// of its spec. It makes no Warning, and what follows it is announced as if it had followed Ready.
	ReasonSettling = "Settling"
	// These are for states that somebody chose. They make no event either.
	ReasonPasswordPending = "PasswordPending"
	ReasonHibernated      = "Hibernated"
	ReasonOlderAgent      = "OlderAgent"
)

// Recheck is how soon to look again at an obstacle that no watch announces the end of.
const Recheck = 15 * time.Second

// Problem is an error that retrying does not cure. It becomes a condition, and is not logged.
type Problem struct {
	Reason, Message string
	// Advisory keeps the resource Ready in spite of the problem.
	Advisory bool
	// Again asks for another look after that long.
	Again time.Duration
}

func (p *Problem) Error() string { return p.Message }

// Problemf returns a problem that keeps the resource from being Ready.
func Problemf(reason, format string, args ...any) *Problem {
	return &Problem{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// Advisef returns a problem that leaves the resource Ready.
func Advisef(reason, format string, args ...any) *Problem {
	return &Problem{Reason: reason, Message: fmt.Sprintf(format, args...), Advisory: true}
}

// Part is one independent piece of a sync, and the type of the condition that tells how it went.
type Part struct {
	Condition string
	// Sync may return several errors, joined.
	Sync func(context.Context) error
}

// Report gathers the outcomes of one pass.
type Report struct {
	// Blocker is the first problem that keeps the resource from being Ready.
	Blocker *Problem
	// Stale means that some part acted on an old cache, so the report should not be published.
	Stale bool
	// Again and Err are for the queue.
	Again time.Duration
	Err   error

	conditions []metav1.Condition
}

// Run runs every part, whatever became of the others: a refused Service must not hold back the fix
// for a crashing pod.
func (r *Report) Run(ctx context.Context, parts ...Part) {
	for _, part := range parts {
		r.Add(part.Condition, part.Sync(ctx))
	}
}

// Add records an outcome under a condition type, in place of any earlier one.
func (r *Report) Add(condition string, outcome error) {
	var worst *Problem
	var messages []string
	for _, cause := range kube.Causes(outcome) {
		problem := r.classify(cause)
		r.After(problem.Again)
		if worst == nil || worst.Advisory && !problem.Advisory {
			worst = problem
		}
		if !slices.Contains(messages, problem.Message) {
			messages = append(messages, problem.Message)
		}
	}
	next := metav1.Condition{Type: condition, Status: metav1.ConditionTrue, Reason: ReasonSynced}
	if worst != nil {
		next.Status, next.Reason, next.Message = metav1.ConditionFalse, worst.Reason, Clip(strings.Join(messages, "; "))
		if r.Blocker == nil && !worst.Advisory {
			r.Blocker = &Problem{Reason: next.Reason, Message: next.Message}
		}
	}
	r.Set(next)
}

// Set records a condition as it is given, in place of any earlier one of its type.
func (r *Report) Set(condition metav1.Condition) {
	r.conditions = append(slices.DeleteFunc(r.conditions, func(c metav1.Condition) bool { return c.Type == condition.Type }), condition)
}

// Advise is Add for a part that the resource is Ready without, whatever has become of it.
func (r *Report) Advise(condition string, outcome error) {
	blocker := r.Blocker
	r.Add(condition, outcome)
	r.Blocker = blocker
}

// After asks for another pass after that long at the latest. Zero asks for none.
func (r *Report) After(delay time.Duration) {
	if delay > 0 && (r.Again == 0 || delay < r.Again) {
		r.Again = delay
	}
}

func (r *Report) classify(err error) *Problem {
	if problem, ok := errors.AsType[*Problem](err); ok {
		return problem
	}
	if foreign, ok := errors.AsType[*apply.ForeignError](err); ok {
		return &Problem{Reason: ReasonResourceExists, Message: foreign.Error(), Again: Recheck}
	}
	r.Err = errors.Join(r.Err, err)
	r.Stale = r.Stale || kube.IsStale(err)
	if apierrors.IsForbidden(err) || apierrors.IsInvalid(err) {
		return &Problem{Reason: ReasonRefused, Message: err.Error()}
	}
	return &Problem{Reason: ReasonFailed, Message: err.Error()}
}

// Clip shortens text from outside, so that no message can get a status refused.
func Clip(message string) string {
	const limit = 2048
	if len(message) > limit {
		message = message[:limit] + "..."
	}
	return strings.ToValidUTF8(message, "")
}
