# Each shard has one GPU, for the generator and a reward model. Training and printing get none.
slurm {
  shards  = var.shards
  options = merge({ gpus = 1, cpus-per-task = 8, mem = "64G", time = "12:00:00" }, var.sbatch)
}
