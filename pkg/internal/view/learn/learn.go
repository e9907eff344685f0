// Package learn works out, from real Nodes, the image profiles that make the predictions hold for them.
package learn

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/image"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
	"github.com/capa-annotator/capa-annotator/pkg/internal/text"
)

// Result is the images as the config should have them.
type Result struct {
	// Known has the present profiles in their places, and then the new ones.
	image.Known
	Comments []Comment
	// Advice is what is left for the user to do or to know.
	Advice []string
	// IsUnusable says that a profile leaves a group nothing for pods. The advice names it.
	IsUnusable bool
}

// Comment says where a value came from.
type Comment struct {
	// Profile is an index. Keys lead from that profile to the value.
	Profile int
	Keys    []string
	Lines   []string
}

// ownComment matches the first line of each comment that is made here.
var ownComment = text.LazyRegexp(`^# ((From|On|\S+ is on|The family's own figure does not hold for) the Nodes? |The Nodes run )`)

// IsOwnComment reports whether a comment's line is where that of an earlier run starts.
func IsOwnComment(line string) bool { return ownComment().MatchString(line) }

// Reserves reports whether any profile changes what is allocatable.
func (r Result) Reserves() bool {
	return slices.ContainsFunc(r.Profiles, func(p image.Profile) bool { return len(p.KubeReserved)+len(p.SystemReserved)+len(p.EvictionHard) > 0 })
}

// Images learns from each image that has a Node in the fleet. A present profile never comes to promise more.
func Images(f *fleet.Fleet, present image.Known) Result {
	r := Result{Known: present, Advice: passedOver(f.Nodes)}
	r.Profiles = slices.Clone(present.Profiles)
	awaiting := untied(present.Profiles, f.Groups)
	for _, l := range lessonsOf(f.Groups) {
		isTied := l.profile.Name != ""
		if i := slices.IndexFunc(awaiting, l.mayHaveMade); i >= 0 && !isTied {
			l.profile = awaiting[i]
			awaiting = slices.Delete(awaiting, i, i+1)
		}
		before := l.profile
		l.learnFamily()
		l.learnPods()
		l.learnReservations()
		l.warnOfScript(before)
		l.learnLabels()
		l.learnTaints()
		if !reflect.DeepEqual(before, l.profile) {
			r.add(l, f.Groups)
		}
		if !isTied && l.profile.Name != "" && l.profile.AMIIDs == nil && r.Default != l.profile.Name {
			const format = "no ami.id ties the image %s to %s; add the annotation %s: %[1]s there"
			l.advise(format, l.profile.Name, titlesOf(l.groups), declared.ImageAnnotation)
		}
		if starved := l.starved(); len(starved) > 0 {
			r.IsUnusable = true
			l.advise("do not use this config as it is: it leaves nothing for pods on %s; %s", titlesOf(starved), splitAdvice)
		}
		r.Advice = append(r.Advice, l.advice...)
	}
	return r
}

// untied gives the profiles that apply to no group, as one does until its groups are annotated with it.
func untied(profiles []image.Profile, groups []*fleet.Group) []image.Profile {
	isUsed := map[string]bool{}
	for _, g := range groups {
		if p := g.Declared.Machine.Image.Profile; p != nil {
			isUsed[p.Name] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(profiles), func(p image.Profile) bool { return p.AMIIDs != nil || isUsed[p.Name] })
}

func (r *Result) add(l *lesson, all []*fleet.Group) {
	i := slices.IndexFunc(r.Profiles, func(p image.Profile) bool { return p.Name == l.profile.Name })
	if i < 0 {
		i = len(r.Profiles)
		r.name(l, all)
		r.Profiles = append(r.Profiles, image.Profile{})
	}
	r.Profiles[i] = l.profile
	for _, comment := range l.comments {
		comment.Profile = i
		r.Comments = append(r.Comments, comment)
	}
}

// name gives a new profile its name, and ties its groups to it.
func (r *Result) name(l *lesson, all []*fleet.Group) {
	base := l.suggestedName()
	l.profile.Name = base
	for n := 2; slices.Contains(r.Names(), l.profile.Name); n++ {
		l.profile.Name = fmt.Sprintf("%s-%d", base, n)
	}
	lines := []string{"From " + nodesOf(l.samples) + ".", "It serves " + someOf(l.groups) + "."}
	switch id := l.image().ID; {
	case image.IsAMI(id.Text):
		l.profile.AMIIDs = []string{id.Text}
	case r.Default == "" && slices.Equal(l.groups, takingDefault(all)):
		r.Default = l.profile.Name
		const reach = "every custom image that nothing else names, also in other folders and in later groups"
		lines = append(lines, "As the defaultImage, it also serves "+reach+".")
		const format = "defaultImage is now %s, and applies to %s; if that is too wide, annotate the groups with %s: %[1]s instead"
		l.advise(format, l.profile.Name, reach, declared.ImageAnnotation)
	default:
		lines[1] = "It serves " + titlesOf(l.groups) + " once you add the annotation " + declared.ImageAnnotation + ": " + l.profile.Name + "."
	}
	l.comment(nil, lines...)
}

// takingDefault gives the groups that the option defaultImage would apply to.
func takingDefault(groups []*fleet.Group) []*fleet.Group {
	return slices.DeleteFunc(slices.Clone(groups), func(g *fleet.Group) bool {
		chosen := g.Declared.Machine.Image
		return !chosen.Family.Inferred || chosen.Origin == declared.EKSImage
	})
}

// passedOver names the Nodes that teach nothing, by reason.
func passedOver(nodes []*fleet.Node) (advice []string) {
	var reasons []string
	names := map[string][]string{}
	for _, n := range nodes {
		reason := n.Unused
		if reason == "" && n.Group.Node == nil {
			reason = "the node of " + n.Group.Declared.Title() + " cannot be predicted"
		}
		if reason != "" && names[reason] == nil {
			reasons = append(reasons, reason)
		}
		names[reason] = append(names[reason], n.Name)
	}
	for _, reason := range reasons {
		advice = append(advice, "passed over "+text.Some(names[reason], mostNamed)+": "+reason)
	}
	return advice
}

const mostNamed = 3

func nodesOf(samples []sample) string {
	var names []string
	for _, s := range samples {
		name := strings.TrimSuffix(s.Name+" ("+s.InstanceType()+")", " ()")
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) == 1 {
		return "the Node " + names[0]
	}
	return "the Nodes " + text.Some(names, mostNamed)
}

func titles(groups []*fleet.Group) (titles []string) {
	seen := map[string]bool{}
	for _, g := range groups {
		title := g.Declared.Title()
		if g.Declared.Worker {
			title = "the worker " + g.Declared.Name + " of " + g.Declared.Place.Resource.String()
		}
		if !seen[title] {
			titles = append(titles, title)
		}
		seen[title] = true
	}
	return titles
}

// titlesOf names every group, since each may need a look.
func titlesOf(groups []*fleet.Group) string { return strings.Join(titles(groups), ", ") }

func someOf(groups []*fleet.Group) string { return text.Some(titles(groups), mostNamed) }
