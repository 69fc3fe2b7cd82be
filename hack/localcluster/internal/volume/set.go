// Package volume prepares the volumes of a pod.
package volume

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/kubernetes"
	corelisters "k8s.io/client-go/listers/core/v1"
	"k8s.io/utils/ptr"

	"github.com/dbwright/dbwright/hack/localcluster/internal/podspec"
	"github.com/dbwright/dbwright/hack/localcluster/internal/sandbox"
	"github.com/dbwright/dbwright/hack/localcluster/internal/storage"
)

// Sources is where the content of volumes comes from.
type Sources struct {
	podspec.Sources
	Client   kubernetes.Interface
	Claims   corelisters.PersistentVolumeClaimLister
	Volumes  corelisters.PersistentVolumeLister
	Disks    *Disks
	Volatile *VolatileDisks
}

// A Set is the volumes of one pod. Once Sync has succeeded, Mounts may be called alongside it.
type Set struct {
	sources  Sources
	dir      string
	ready    map[string]sandbox.Mount // by the volume's name, without a target
	written  map[string]files
	tokens   map[tokenKey]token
	volatile []string // the folders that it has mounted
}

// NewSet keeps in dir the volumes that live and die with the pod.
func NewSet(sources Sources, dir string) *Set {
	return &Set{
		sources: sources, dir: dir,
		ready: map[string]sandbox.Mount{}, written: map[string]files{}, tokens: map[tokenKey]token{},
	}
}

// Sync prepares the volumes that are not yet ready, and refreshes those whose files come from the API.
// One that cannot be refreshed keeps its files.
func (s *Set) Sync(ctx context.Context, pod *corev1.Pod) error {
	var errs []error
	for _, v := range pod.Spec.Volumes {
		if err := s.sync(ctx, pod, &v); err != nil {
			errs = append(errs, fmt.Errorf("MountVolume.SetUp failed for volume %q: %w", v.Name, err))
		}
	}
	return errors.Join(errs...)
}

func (s *Set) sync(ctx context.Context, pod *corev1.Pod, v *corev1.Volume) error {
	security := ptr.Deref(pod.Spec.SecurityContext, corev1.PodSecurityContext{})
	mount := sandbox.Mount{Source: filepath.Join(s.dir, v.Name)}
	_, ready := s.ready[v.Name]
	var err error
	switch projected := podspec.Projection(&v.VolumeSource); {
	case projected != nil:
		mount.ReadOnly = true
		if !ready {
			err = makeProjectedDir(mount.Source, v, security.FSGroup)
		}
		if err == nil {
			err = s.project(ctx, pod, v.Name, projected, security.FSGroup)
		}
	case ready:
	case v.EmptyDir != nil:
		err = makeEmptyDir(mount.Source, v.EmptyDir, security.FSGroup)
	default:
		mount.ReadOnly = v.PersistentVolumeClaim.ReadOnly
		mount.Source, err = s.mountClaim(ctx, pod.Namespace, v.PersistentVolumeClaim.ClaimName)
		if err == nil && !mount.ReadOnly {
			err = giveToGroup(mount.Source, security.FSGroup, ptr.Deref(security.FSGroupChangePolicy, corev1.FSGroupChangeAlways))
		}
	}
	if err == nil && !ready {
		s.ready[v.Name] = mount
	}
	return err
}

func makeEmptyDir(dir string, source *corev1.EmptyDirVolumeSource, fsGroup *int64) error {
	if err := errors.Join(os.MkdirAll(dir, 0o777), os.Chmod(dir, 0o777)); err != nil {
		return err
	}
	if source.Medium == corev1.StorageMediumMemory {
		var size int64
		if source.SizeLimit != nil {
			size = source.SizeLimit.Value()
		}
		if err := sandbox.MountTmpfs(dir, size); err != nil {
			return err
		}
	}
	return giveToGroup(dir, fsGroup, corev1.FSGroupChangeAlways)
}

// makeProjectedDir gives the modes of a kubelet's, which is an emptyDir, and in memory for all but a ConfigMap.
func makeProjectedDir(dir string, v *corev1.Volume, fsGroup *int64) error {
	mode := fs.ModePerm
	if v.ConfigMap == nil {
		mode |= fs.ModeSticky
	}
	if err := errors.Join(os.MkdirAll(dir, mode), os.Chmod(dir, mode)); err != nil {
		return err
	}
	return giveToGroup(dir, fsGroup, corev1.FSGroupChangeAlways)
}

// mountClaim readies the volume of a claim, and returns its folder.
func (s *Set) mountClaim(ctx context.Context, namespace, claimName string) (string, error) {
	claim, err := s.sources.Claims.PersistentVolumeClaims(namespace).Get(claimName)
	if err != nil {
		return "", err
	}
	if claim.Spec.VolumeName == "" {
		return "", fmt.Errorf("claim %q is not bound", claimName)
	}
	volume, err := s.sources.Volumes.Get(claim.Spec.VolumeName)
	if err != nil {
		return "", err
	}
	if volume.Spec.Local == nil {
		return "", fmt.Errorf("the local cluster supports only local volumes, which %q is not", volume.Name)
	}
	if volume.Spec.StorageClassName == storage.BoundedClass {
		if err := s.sources.Disks.attach(ctx, volume.Spec.Local.Path); err != nil {
			return "", err
		}
	}
	if dir := volume.Spec.Local.Path; volume.Spec.StorageClassName == storage.VolatileClass && !slices.Contains(s.volatile, dir) {
		if err := s.sources.Volatile.mount(dir); err != nil {
			return "", err
		}
		s.volatile = append(s.volatile, dir)
	}
	return volume.Spec.Local.Path, storage.FinishResize(ctx, s.sources.Client, claim, volume)
}

// Mounts resolves a container's mounts. Call it at each start, since an earlier container may make a subPath.
func (s *Set) Mounts(wanted []corev1.VolumeMount) ([]sandbox.Mount, error) {
	var mounts []sandbox.Mount
	for _, w := range wanted {
		mount := s.ready[w.Name]
		mount.Target, mount.ReadOnly = w.MountPath, mount.ReadOnly || w.ReadOnly
		if w.SubPath != "" {
			if err := ensureSubPath(mount.Source, w.SubPath); err != nil {
				return nil, fmt.Errorf("failed to prepare subPath for volumeMount %q: %w", w.Name, err)
			}
			mount.Source = filepath.Join(mount.Source, w.SubPath)
		}
		mounts = append(mounts, mount)
	}
	return mounts, nil
}

// ensureSubPath makes a missing path a folder with the volume's own mode, and refuses a link out of the volume.
func ensureSubPath(volume, path string) error {
	root, err := os.OpenRoot(volume)
	if err != nil {
		return err
	}
	defer root.Close()
	if _, err := root.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	top, err := root.Stat(".")
	if err != nil {
		return err
	}
	return errors.Join(root.MkdirAll(path, top.Mode().Perm()), root.Chmod(path, top.Mode()))
}

// Close releases the volumes that are held in memory, and the volatile ones.
func (s *Set) Close() error {
	var errs []error
	for name := range s.ready {
		errs = append(errs, sandbox.Unmount(filepath.Join(s.dir, name)))
	}
	for _, dir := range s.volatile {
		errs = append(errs, s.sources.Volatile.unmount(dir))
	}
	return errors.Join(errs...)
}
