#!/usr/bin/env bash
# Start or stop a real one-node SLURM that listens on loopback only: slurm.sh start|stop.
# Needs root and Debian's slurmctld, slurmd, slurm-client and munge.
set -euo pipefail

# The executor drops SLURM_CONF from its jobs, so the file has to be at the default path.
config=/etc/slurm/slurm.conf
state=/run/prefreg-slurm
unset SLURM_CONF

refuse() {
    echo "slurm.sh: $1" >&2
    exit 1
}

write_config() {
    cat > "$state/slurm.conf" <<CONFIG
ClusterName=prefreg
SlurmctldHost=$host($address)
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser=root
AuthInfo=socket=$state/munge.socket
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
SlurmctldLogFile=$state/slurmctld.log
SlurmdLogFile=$state/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
MpiDefault=none
MailProg=/bin/true
MinJobAge=600
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
NodeName=$host NodeAddr=$address CPUs=$cpus RealMemory=$(awk '/MemTotal/ {print int($2 / 1024)}' /proc/meminfo)
PartitionName=local Nodes=$host Default=YES MaxTime=INFINITE State=UP
CONFIG
}

start() {
    for taken in "$state" "$config" /run/slurm/conf; do
        if [[ -e $taken || -L $taken ]]; then
            refuse "$taken exists and is left alone. If this script made it, run: $0 stop"
        fi
    done
    host=$(hostname -s)
    # Daemons and job steps listen on the address of the host's name, whatever NodeAddr says.
    address=$(getent -s files ahostsv4 "$(hostname)" | awk 'NR == 1 {print $1}') || true
    [[ $address == 127.* ]] || refuse "/etc/hosts must give $(hostname) a loopback address."
    # SLURM rejects a job that wants more CPUs than a node has, so claim a cluster node's share.
    cpus=$(($(nproc) > 8 ? $(nproc) : 8))

    mkdir -m 755 "$state"
    trap stop EXIT
    write_config
    mkdir -p "$(dirname "$config")"
    ln -s "$state/slurm.conf" "$config"
    mungekey --create --keyfile "$state/munge.key"
    munged --key-file "$state/munge.key" --socket "$state/munge.socket" \
        --pid-file "$state/munged.pid" --log-file "$state/munged.log" --seed-file "$state/munged.seed"
    slurmctld
    slurmd -N "$host"
    for _ in {1..60}; do
        if [[ $(sinfo --noheader --format %T) == idle ]]; then
            trap - EXIT
            echo "SLURM is up on $address, with the partition 'local'."
            return
        fi
        sleep 0.5
    done
    tail "$state"/*.log >&2
    refuse "the node did not come up."
}

stop() {
    if [[ $(readlink "$config") == "$state/slurm.conf" && -s $state/slurmctld.pid ]]; then
        scancel --partition local || true
        for _ in {1..60}; do
            [[ -n $(squeue --noheader) ]] || break
            sleep 0.5
        done
    fi
    for daemon in slurmd slurmctld munged; do
        pid=$(cat "$state/$daemon.pid" 2> /dev/null) || continue
        # After a crash the number may belong to another program.
        [[ $(ps -o comm= -p "$pid") == "$daemon" ]] || continue
        kill "$pid"
        timeout 20 tail --pid "$pid" --sleep-interval 0.2 -f /dev/null || true
    done
    if [[ $(readlink "$config") == "$state/slurm.conf" ]]; then
        rm "$config"
    fi
    rm -rf "$state"
}

[[ ${1:-} == start || ${1:-} == stop ]] || refuse "usage: $0 start|stop"
[[ $EUID == 0 ]] || refuse "SLURM's daemons need root."
"$1"
