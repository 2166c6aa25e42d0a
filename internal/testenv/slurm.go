package testenv

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

// slurmConf has a node with room for many jobs and two made-up GPUs, and one with room for a single job,
// where the partition urgent preempts spare. A requeued job waits for cred_expire, which is at its least.
const slurmConf = `ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=%[2]d
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=%[1]s/munge.socket,cred_expire=5
SlurmUser=root
StateSaveLocation=%[1]s/state
SlurmdSpoolDir=%[1]s/%%n
SlurmctldPidFile=%[1]s/slurmctld.pid
SlurmdPidFile=%[1]s/%%n.pid
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1,bf_interval=1
PreemptType=preempt/partition_prio
PreemptMode=CANCEL
GresTypes=gpu
NodeName=wide NodeHostname=localhost NodeAddr=127.0.0.1 Port=%[3]d CPUs=64 Gres=gpu:2
NodeName=narrow NodeHostname=localhost NodeAddr=127.0.0.1 Port=%[4]d CPUs=1
PartitionName=main Nodes=wide Default=YES
PartitionName=spare Nodes=narrow PriorityTier=1
PartitionName=urgent Nodes=narrow PriorityTier=2
`

// Slurm starts a private cluster on loopback, which ends with the test.
// It returns the value of SLURM_CONF with which Slurm's commands reach it.
func Slurm(t testing.TB) (conf string) {
	t.Helper()
	for _, name := range []string{"munged", "slurmctld", "slurmd", "sbatch"} {
		Program(t, name)
	}
	if os.Geteuid() != 0 {
		lack(t, "root, to start slurmd", errors.New("the user is another"))
	}
	dir, err := os.MkdirTemp("", "slurm") // a socket's path must be short
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(dir) })
	conf = filepath.Join(dir, "slurm.conf")
	err = errors.Join(
		os.Chmod(dir, 0o755), os.Mkdir(dir+"/state", 0o700), os.Mkdir(dir+"/wide", 0o700), os.Mkdir(dir+"/narrow", 0o700),
		os.WriteFile(dir+"/gres.conf", []byte("NodeName=wide Name=gpu File=/dev/null\nNodeName=wide Name=gpu File=/dev/zero\n"), 0o600),
		os.WriteFile(dir+"/munge.key", []byte(rand.Text()+rand.Text()), 0o600),
		os.WriteFile(conf, fmt.Appendf(nil, slurmConf, dir, freePort(t), freePort(t), freePort(t)), 0o600))
	if err != nil {
		t.Fatal(err)
	}
	c := slurmCluster{t, dir, append(os.Environ(), "SLURM_CONF="+conf)}
	c.daemon("munged", "--foreground", "--socket=munge.socket", "--key-file=munge.key", "--pid-file=munge.pid", "--seed-file=munge.seed")
	c.await("munged", func() bool { _, err := os.Stat(dir + "/munge.socket"); return err == nil })
	c.daemon("slurmctld", "-D")
	c.daemon("slurmd", "-D", "-N", "wide")
	c.daemon("slurmd", "-D", "-N", "narrow")
	c.await("the nodes", func() bool { return c.ask("sinfo", "--noheader", "--format=%T") == "idle\n" })
	t.Cleanup(func() {
		c.ask("scancel", "--user=root")
		c.await("the last jobs", func() bool { return c.ask("squeue", "--noheader") == "" })
	})
	return conf
}

type slurmCluster struct {
	t   testing.TB
	dir string
	env []string
}

func (c slurmCluster) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Env = c.dir, c.env
	return cmd
}

func (c slurmCluster) ask(name string, args ...string) string {
	output, _ := c.command(name, args...).Output()
	return string(output)
}

func (c slurmCluster) daemon(name string, args ...string) {
	log, err := os.OpenFile(filepath.Join(c.dir, "log"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		c.t.Fatal(err)
	}
	defer log.Close()
	cmd := c.command(name, args...)
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		c.t.Fatal(err)
	}
	c.t.Cleanup(func() { cmd.Process.Signal(syscall.SIGTERM); cmd.Wait() })
}

func (c slurmCluster) await(what string, ready func() bool) {
	for start := time.Now(); !ready(); time.Sleep(100 * time.Millisecond) {
		if time.Since(start) > time.Minute {
			log, _ := os.ReadFile(filepath.Join(c.dir, "log"))
			c.t.Fatalf("gave up waiting for %s:\n%s", what, log)
		}
	}
}
