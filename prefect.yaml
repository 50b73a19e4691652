# Deployments for a Prefect server of your own; `rolecall serve` needs none of this.
# From this folder, with PREFECT_API_URL set and your config saved as rolecall.yaml:
#
#   prefect worker start --pool local --type process
#   prefect deploy --all
#
# For another config or store, edit `parameters` below.
name: rolecall

pull:
  - prefect.deployments.steps.set_working_directory:
      directory: "{{ $PWD }}"

definitions:
  refresh: &refresh
    entrypoint: flows/refresh.py:refresh
    parameters:
      config: rolecall.yaml
      store: results
    work_pool:
      name: local
    concurrency_limit: 1

deployments:
  - <<: *refresh
    name: weekly
    description: A new snapshot every Monday.
    schedules:
      - cron: "0 6 * * 1"
        timezone: UTC

  - <<: *refresh
    name: on-demand
    description: A new snapshot now.
