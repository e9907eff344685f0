package learn

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/capa-annotator/capa-annotator/pkg/internal/ec2/image"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/declared"
	"github.com/capa-annotator/capa-annotator/pkg/internal/model/fleet"
	"github.com/capa-annotator/capa-annotator/pkg/internal/predict/node"
)

// lesson is one image, while its profile is worked out.
type lesson struct {
	// groups all boot it, whether or not they have a Node.
	groups  []*fleet.Group
	samples []sample
	// profile starts as the config's, if it has one. Its maps and lists are shared, and so are never changed in place.
	profile  image.Profile
	comments []Comment
	advice   []string
}

type sample = fleet.Sample

// identity is the same for the groups that boot one image. One of its fields is set.
type identity struct {
	profile, id, lookup string
	// group stands for a stock image, which differs only through what the group does to it.
	group *fleet.Group
}

func identityOf(g *fleet.Group) identity {
	switch chosen := g.Declared.Machine.Image; {
	case chosen.Profile != nil:
		return identity{profile: chosen.Profile.Name}
	case chosen.ID.Text != "":
		return identity{id: chosen.ID.Text}
	case chosen.Origin == declared.ImageByLookup:
		return identity{lookup: "by name " + chosen.Named}
	}
	return identity{group: g}
}

func lessonsOf(groups []*fleet.Group) (lessons []*lesson) {
	of := map[identity]*lesson{}
	for _, g := range groups {
		if g.Node == nil {
			continue
		}
		id := identityOf(g)
		if of[id] == nil {
			of[id] = &lesson{profile: *cmp.Or(g.Declared.Machine.Image.Profile, &image.Profile{})}
			lessons = append(lessons, of[id])
		}
		of[id].groups = append(of[id].groups, g)
		of[id].samples = slices.AppendSeq(of[id].samples, g.Samples())
	}
	return slices.DeleteFunc(lessons, func(l *lesson) bool { return l.samples == nil })
}

func (l *lesson) image() declared.Image { return l.groups[0].Declared.Machine.Image }

func (l *lesson) comment(keys []string, lines ...string) {
	l.comments = append(l.comments, Comment{Keys: keys, Lines: lines})
}

func (l *lesson) advise(format string, args ...any) {
	l.advice = append(l.advice, fmt.Sprintf(format, args...))
}

// isNew is false for a profile that other Nodes may have taught, or that the user wrote.
func (l *lesson) isNew() bool { return l.profile.Name == "" }

// unseen gives the groups that none of some Nodes belongs to.
func (l *lesson) unseen(samples []sample) []*fleet.Group {
	seen := map[*fleet.Group]bool{}
	for _, s := range samples {
		seen[s.Group] = true
	}
	return slices.DeleteFunc(slices.Clone(l.groups), func(g *fleet.Group) bool { return seen[g] })
}

// splitAdvice is for an image that one fixed figure does not describe.
const splitAdvice = "give small and large groups a profile each, with the annotation " + declared.ImageAnnotation

// starved gives the groups that have nothing left of a resource under the profile, and had before.
func (l *lesson) starved() []*fleet.Group {
	return slices.DeleteFunc(slices.Clone(l.groups), func(g *fleet.Group) bool {
		after := g.Node.OfProfile(l.profile)
		return !slices.ContainsFunc(node.Figures, func(f node.Figure) bool {
			return f.Of(after).Allocatable.Value == 0 && f.Of(g.Node).Allocatable.Value > 0
		})
	})
}

// warnOfScript is for figures that have changed by the Nodes of one group, whose own script may have set them.
func (l *lesson) warnOfScript(before image.Profile) {
	before.Family = l.profile.Family
	unseen, first := l.unseen(l.samples), l.samples[0].Group.Declared
	if len(unseen) > 0 && len(unseen) == len(l.groups)-1 && !first.Kubelet.ReadInFull() && !reflect.DeepEqual(before, l.profile) {
		l.advise("a script or a secret of %s may set what was learnt, and not the image; if so, the figures are wrong for %s", first.Title(), someOf(unseen))
	}
}

// predicted is what a Node's group would predict under the profile as it stands.
func (l *lesson) predicted(s sample) *node.Node { return s.Predicted.OfProfile(l.profile) }

func (l *lesson) suggestedName() string {
	name := l.groups[0].Declared.Name + "-image"
	if id := l.image().ID.Text; image.IsAMI(id) {
		name = id
	}
	if node.LabelFault("name", name) != "" {
		return "custom"
	}
	return name
}

// mayHaveMade reports whether a profile is named as an earlier run would have named the lesson's.
func (l *lesson) mayHaveMade(p image.Profile) bool {
	number, isLike := strings.CutPrefix(p.Name, l.suggestedName())
	return isLike && strings.Trim(number, "-0123456789") == "" && !image.IsAMI(l.image().ID.Text)
}

// learnFamily goes by the Nodes' operating system, where nothing else names the image.
func (l *lesson) learnFamily() {
	family := familyOf(l.samples[0].Image)
	differs := func(s sample) bool { return familyOf(s.Image) != family }
	isInferred := func(g *fleet.Group) bool { return g.Node.Family().Inferred }
	if family == nil || !l.isNew() || slices.ContainsFunc(l.samples, differs) || !slices.ContainsFunc(l.groups, isInferred) {
		return
	}
	// EKS's families stand for its bootstrap too, which an image that runs kubeadm does not have.
	runsAnother := func(g *fleet.Group) bool { return g.Declared.Kubelet.Unread == "" && !g.Declared.HasEKSBootstrap() }
	if family.Bootstrap != "" && slices.ContainsFunc(l.groups, runsAnother) {
		return
	}
	l.profile.Family = family.Name
	l.comment([]string{"family"}, "The Nodes run "+l.samples[0].Image+".")
}

// familyOf reads a Node's osImage, and is nil for a system that has no family.
func familyOf(osImage string) *image.Family {
	switch {
	case strings.HasPrefix(osImage, "Amazon Linux 2023"):
		return image.AL2023
	case osImage == "Amazon Linux 2":
		return image.AL2
	}
	return image.MentionedIn(osImage)
}
